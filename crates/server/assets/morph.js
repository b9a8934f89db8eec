// The `morph` swap for htmx, which edits a part of the page in place until it matches new HTML.
// Replacing that part would lose the focus, the scroll position and typed text. A typed secret
// exists nowhere else, because the server never sends it back.
"use strict";

{
  const key = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const optionsOf = (select) => [...select.options].map((it) => it.value + it.text).join("\n");

  function morphChildren(old, updated) {
    const unused = Map.groupBy(old.childNodes, key);
    const pairs = [...updated.childNodes].map((node) => [unused.get(key(node))?.shift(), node]);
    for (const nodes of unused.values()) nodes.forEach((node) => node.remove());
    let cursor = old.firstChild;
    for (const [match, node] of pairs) {
      if (match && match === cursor) cursor = cursor.nextSibling;
      else old.insertBefore(match ?? node, cursor);
      if (match) morph(match, node);
    }
  }

  function morph(old, updated) {
    if (old.nodeType !== Node.ELEMENT_NODE) {
      if (old.nodeValue !== updated.nodeValue) old.nodeValue = updated.nodeValue;
      return;
    }
    // A typed value is kept, unless the server has changed it (`data-set`) or the field takes a new
    // default from the template file (`data-follows`).
    const isSet = updated.hasAttribute("data-set") || old.hasAttribute("data-follows");
    if (old.matches("details")) updated.open = old.open;
    for (const name of old.getAttributeNames()) {
      if (!updated.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of updated.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    if (old.matches("select")) {
      const value = updated.value;
      const hasNewOptions = optionsOf(old) !== optionsOf(updated);
      if (hasNewOptions) old.replaceChildren(...updated.childNodes);
      if (hasNewOptions || isSet) old.value = value;
      return;
    }
    if (isSet && old.matches("input, textarea")) {
      old.value = updated.value;
      old.checked = updated.checked;
    }
    const wasAtEnd = old.matches(".log") && old.scrollHeight - old.scrollTop - old.clientHeight < 8;
    morphChildren(old, updated);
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
