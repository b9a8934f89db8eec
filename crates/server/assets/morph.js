// The `morph` swap: changes a part of the page in place to match new HTML. Unlike replacing it, that
// keeps the focus, the scroll position and whatever was typed, which for a secret is nowhere else.
"use strict";

{
  const key = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const optionsOf = (select) => [...select.options].map((it) => it.value + it.text).join("\n");

  function morphChildren(old, fresh) {
    const unused = Map.groupBy(old.childNodes, key);
    const pairs = [...fresh.childNodes].map((node) => [unused.get(key(node))?.shift(), node]);
    for (const nodes of unused.values()) nodes.forEach((node) => node.remove());
    let cursor = old.firstChild;
    for (const [match, node] of pairs) {
      if (match && match === cursor) cursor = cursor.nextSibling;
      else old.insertBefore(match ?? node, cursor);
      if (match) morph(match, node);
    }
  }

  function morph(old, fresh) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    // `data-set` marks a value that the form itself has changed; any other is the user's.
    const isSet = fresh.hasAttribute("data-set") || old.hasAttribute("data-follows");
    if (old.matches("details")) fresh.open = old.open;
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    if (old.matches("select")) {
      const value = fresh.value;
      const hasNewOptions = optionsOf(old) !== optionsOf(fresh);
      if (hasNewOptions) old.replaceChildren(...fresh.childNodes);
      if (hasNewOptions || isSet) old.value = value;
      return;
    }
    if (isSet && old.matches("input, textarea")) {
      old.value = fresh.value;
      old.checked = fresh.checked;
    }
    const wasAtEnd = old.matches(".log") && old.scrollHeight - old.scrollTop - old.clientHeight < 8;
    morphChildren(old, fresh);
    if (wasAtEnd) old.scrollTop = old.scrollHeight;
  }

  htmx.defineExtension("morph", {
    handleSwap(style, target, fragment) {
      if (style !== "morph") return false;
      morphChildren(target, fragment);
      return [];
    },
  });
}
