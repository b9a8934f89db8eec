// The script of a stack's overview: copying outputs, and zooming the graph and following its lines.
"use strict";

{
  on("click", "[data-copied]", async (button) => {
    const value = button.closest("div").querySelector("dd");
    try {
      await navigator.clipboard.writeText(value.textContent);
    } catch {
      // Browsers have no clipboard API on a page that is served over plain HTTP.
      getSelection().selectAllChildren(value);
      if (!document.execCommand("copy")) return;
    }
    const caption = button.firstElementChild;
    const label = (button.dataset.label ??= caption.textContent);
    caption.textContent = button.dataset.copied;
    setTimeout(() => (caption.textContent = label), 1500);
  });

  // The node under the pointer is highlighted with its lines and its neighbours. A click keeps the
  // highlight, so that the user can scroll along a line.
  let selected;
  function highlight(node) {
    const svg = document.querySelector(".graph svg");
    if (!svg) return;
    const near = new Set([node]);
    for (const edge of svg.querySelectorAll("path")) {
      const ends = [edge.dataset.from, edge.dataset.to];
      if (edge.classList.toggle("near", ends.includes(node))) ends.forEach((it) => near.add(it));
    }
    for (const other of svg.querySelectorAll(".node")) {
      other.classList.toggle("near", near.has(other.dataset.node));
    }
    svg.classList.toggle("highlighted", node !== undefined);
  }

  function reveal(node) {
    const graph = node.closest(".graph");
    const [box, view] = [node, graph].map((it) => it.getBoundingClientRect());
    graph.scrollBy(box.x - view.x - (view.width - box.width) / 2, box.y - view.y - (view.height - box.height) / 2);
  }

  // In a large graph the other end of a line can be far away, so each neighbour gets a button.
  function select(node) {
    highlight((selected = node));
    const neighbours = [...document.querySelectorAll(".node.near")].filter((it) => it.dataset.node !== node);
    const buttons = neighbours.map((neighbour) => {
      const button = Object.assign(document.createElement("button"), { textContent: neighbour.dataset.address });
      button.addEventListener("click", () => {
        select(neighbour.dataset.node);
        reveal(neighbour);
      });
      return button;
    });
    document.getElementById("neighbours")?.replaceChildren(...buttons);
  }

  // The scale that shows the whole graph. A graph is never enlarged.
  function fittingScale() {
    const graph = document.querySelector(".graph");
    const { width, height } = graph.firstElementChild.viewBox.baseVal;
    const { maxHeight, paddingTop } = getComputedStyle(graph);
    const padding = 2 * parseFloat(paddingTop);
    return Math.min(1, (graph.offsetWidth - padding) / width, (parseFloat(maxHeight) - padding) / height);
  }

  // Until the user zooms, the graph shrinks to fit as far as its names can still be read.
  const READABLE_SCALE = 0.65;
  let chosenScale;
  const scale = () => chosenScale ?? Math.max(READABLE_SCALE, fittingScale());
  function resize() {
    const svg = document.querySelector(".graph svg");
    if (!svg) return;
    svg.style.width = `${Math.floor(svg.viewBox.baseVal.width * scale())}px`;
    document.getElementById("zoom").hidden = scale() === 1 && fittingScale() === 1;
  }
  resize();
  addEventListener("resize", resize);
  document.addEventListener("htmx:afterSwap", resize);

  // Zooming keeps the selected node, or else the middle of the view, in the middle.
  on("click", "[data-zoom]", ({ dataset }) => {
    const graph = document.querySelector(".graph");
    const x = (graph.scrollLeft + graph.clientWidth / 2) / graph.scrollWidth;
    const y = (graph.scrollTop + graph.clientHeight / 2) / graph.scrollHeight;
    chosenScale = Math.max(fittingScale(), Math.min(1, scale() * dataset.zoom));
    resize();
    if (selected) reveal(graph.querySelector(`[data-node="${selected}"]`));
    else graph.scrollTo(x * graph.scrollWidth - graph.clientWidth / 2, y * graph.scrollHeight - graph.clientHeight / 2);
  });

  const nodeAt = ({ target }) => target.closest(".node")?.dataset.node;
  on("pointerover", ".graph", (_, event) => highlight(selected ?? nodeAt(event)));
  on("pointerout", ".graph", () => highlight(selected));
  on("click", ".graph", (_, event) => select(nodeAt(event) === selected ? undefined : nodeAt(event)));
  document.addEventListener("htmx:afterSwap", () => selected && select(selected));

  // The top left corner of a large graph can be empty, so the view starts at the leftmost node.
  const left = (node) => node.getBoundingClientRect().x;
  const [first] = [...document.querySelectorAll(".node")].sort((a, b) => left(a) - left(b));
  if (first) reveal(first);
}
