// The behaviour of forms that must run in the browser. The server does everything else.
"use strict";

{
  const sheet = document.getElementById("sheet");
  const result = document.getElementById("result");
  const refresh = () => sheet.dispatchEvent(new Event("refresh"));
  const parameterOf = (entry) => entry.match(/^(?:(?:again|key|computed|region)\.)?p\.([^.]+)/)?.[1];
  const touched = new Set();

  function edited(entry) {
    touched.add(parameterOf(entry));
    result.replaceChildren();
  }
  sheet?.addEventListener("input", ({ target }) => edited(target.name));

  // The server finds a row's initial value by its id, so the id of a removed row is not used again.
  const highestIds = new Map();
  function highestId(form, list) {
    const ids = new FormData(form).getAll(list).map(Number);
    return highestIds.set(list, Math.max(highestIds.get(list) ?? 0, ...ids)).get(list);
  }

  on("click", "[data-add]", (button) => {
    const list = button.dataset.add;
    const row = { type: "hidden", name: list, value: highestId(button.form, list) + 1 };
    button.before(Object.assign(document.createElement("input"), row));
    const focusRow = () =>
      document.getElementById(`row.${list}.${row.value}`)?.querySelector(".control")?.focus();
    sheet.addEventListener("htmx:afterSwap", focusRow, { once: true });
    edited(list);
    refresh();
  });

  on("click", "[data-remove]", (button) => {
    const row = button.closest(".row");
    row.parentElement.querySelector(":scope > [data-add]").focus();
    highestId(button.form, button.dataset.remove);
    row.remove();
    edited(button.dataset.remove);
    refresh();
  });

  // Read the chosen file into its textarea. A file that is not valid UTF-8 is rejected, because
  // decoding would corrupt it.
  on("change", "[data-read-into]", async (picker) => {
    const [file] = picker.files;
    if (!file) return;
    const area = document.getElementById(picker.dataset.readInto);
    try {
      area.value = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return toast(picker.dataset.unreadable);
    } finally {
      picker.value = "";
    }
    const name = document.getElementById(picker.dataset.nameInto);
    if (name && !name.value) name.value = file.name.replace(/(\.tf)?\.(ya?ml|json)$/, "");
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // AutoCompleteInput: fill an empty field with a random value, as `data-recipe` specifies. The
  // value is generated again when the recipe changes, unless the user has edited it.
  const randomBelow = (limit) => crypto.getRandomValues(new Uint32Array(1))[0] % limit;
  function generateValue({ prefix, suffix, length, classes }) {
    const fits = (kind, position) => (position > 0 || kind.start) && (position < length - 1 || kind.end);
    const draw = (kinds) => {
      const letters = kinds.flatMap((kind) => [...kind.alphabet]);
      return letters[randomBelow(letters.length)];
    };
    const text = Array(length).fill(null);
    const restricted = classes.toSorted((a, b) => a.start + a.end - (b.start + b.end));
    for (const kind of restricted) {
      for (let count = 0; count < kind.min; count++) {
        const free = [...text.keys()].filter((position) => !text[position] && fits(kind, position));
        if (free.length) text[free[randomBelow(free.length)]] = draw([kind]);
      }
    }
    const any = (position) => draw(classes.filter((kind) => fits(kind, position))) ?? draw(classes);
    return prefix + text.map((letter, position) => letter ?? any(position)).join("") + suffix;
  }
  const generated = new WeakMap();
  function fillGeneratedFields() {
    const due = [...sheet.querySelectorAll("[data-recipe]")].filter((input) => {
      const last = generated.get(input);
      return last ? last.value === input.value && last.recipe !== input.dataset.recipe : !input.value;
    });
    for (const input of sheet.querySelectorAll("[data-recipe]")) {
      if (!generated.has(input)) generated.set(input, {});
    }
    for (const input of due) {
      input.value = generateValue(JSON.parse(input.dataset.recipe));
      generated.set(input, { value: input.value, recipe: input.dataset.recipe });
      touched.add(parameterOf(input.name));
      const again = document.getElementById(`again.${input.id}`);
      if (again) again.value = input.value;
    }
    if (due.length) refresh();
  }
  if (sheet) document.addEventListener("htmx:load", fillGeneratedFields, { once: true });
  sheet?.addEventListener("htmx:afterSwap", fillGeneratedFields);

  // Ask again while the cloud has not sent the choices of a picker.
  let retry;
  function awaitChoices() {
    clearTimeout(retry);
    if (sheet.querySelector("[data-pending]")) retry = setTimeout(refresh, 2000);
  }
  if (sheet) awaitChoices();
  sheet?.addEventListener("htmx:afterSwap", awaitChoices);

  on("click", "[data-reveal]", (button) => {
    const input = document.getElementById(button.dataset.reveal);
    input.type = input.type === "password" ? "text" : "password";
  });

  // The errors of empty fields are shown only after the form has been submitted.
  on("submit", "#form", (form) => form.classList.add("submitted"));
  on("htmx:afterRequest", "#form", (form, { detail }) => {
    if (detail.requestConfig.elt !== form) return;
    const error = [...form.querySelectorAll(".fault")].find((it) => it.checkVisibility());
    const control = error?.closest(".field")?.querySelector(".control");
    control?.focus({ preventScroll: true });
    (error ?? result).scrollIntoView({ block: error ? "center" : "nearest" });
  });

  on("htmx:beforeSwap", "#form", (_, { detail }) => {
    const name = detail.xhr.getResponseHeader("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
    if (!name) return;
    detail.shouldSwap = false;
    const href = URL.createObjectURL(new Blob([detail.xhr.responseText]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  // `rostf form`: when the template file is saved, fields that the user has not edited take its new
  // defaults.
  async function watch(url, seen) {
    const reply = await fetch(url).catch(() => null);
    const now = reply?.ok ? await reply.text() : seen;
    if (now !== seen) {
      const isStale = (entry) => parameterOf(entry) && !touched.has(parameterOf(entry));
      const omitStale = ({ detail }) =>
        [...detail.formData.keys()].filter(isStale).forEach((it) => detail.formData.delete(it));
      for (const control of sheet.querySelectorAll("[name]")) {
        control.toggleAttribute("data-follows", Boolean(isStale(control.name)));
      }
      sheet.addEventListener("htmx:configRequest", omitStale, { once: true });
      refresh();
    }
    setTimeout(watch, 500, url, now);
  }
  if (sheet?.dataset.watch) watch(sheet.dataset.watch, sheet.dataset.revision);

  // The template editor: show line numbers, and jump to the line of a diagnostic.
  const source = document.getElementById("source");
  const gutter = document.getElementById("gutter");
  const numberLines = () => {
    const lines = source.value.split("\n");
    gutter.textContent = lines.map((_, index) => index + 1).join("\n");
    gutter.scrollTop = source.scrollTop;
  };
  if (source) numberLines();
  source?.addEventListener("input", numberLines);
  source?.addEventListener("input", () => result.replaceChildren());
  source?.addEventListener("scroll", () => (gutter.scrollTop = source.scrollTop));
  on("click", "[data-line]", (link, event) => {
    if (!source) return;
    event.preventDefault();
    const lines = source.value.split("\n");
    const line = link.dataset.line - 1;
    const start = lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[line]?.length ?? 0));
    source.scrollTop = (line - 5) * parseFloat(getComputedStyle(source).lineHeight);
  });
}
