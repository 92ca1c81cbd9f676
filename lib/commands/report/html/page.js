// Adds sorting, filtering, paging, arrow keys and tips to a page that is complete without them.
"use strict";

const FIRST_ROWS = 25;
const MORE_ROWS = 250;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const count = (number) => number.toLocaleString("en");

// A table that holds only the rows in sight, so that it stays quick with thousands.
class Sheet {
  constructor(section) {
    this.body = section.querySelector("tbody");
    this.headers = [...section.querySelectorAll("thead th")];
    this.rows = [...this.body.rows].map((element) => ({ element }));
    this.server = null;

    this.status = make("p", { role: "status" });
    this.chip = make("button", { className: "chip", hidden: true });
    this.search = make("input", { type: "search", placeholder: "Filter" });
    this.search.ariaLabel = `Filter the ${section.id}`;
    this.more = make("button", { className: "more" });
    section.querySelector(".heading").append(this.status, this.chip, this.search);
    section.querySelector(".sheet").append(this.more);

    this.search.addEventListener("input", () => this.show());
    this.chip.addEventListener("click", () => {
      this.narrow(null, "");
      this.search.focus();
    });
    this.more.addEventListener("click", () => this.showMore());
    for (const header of this.headers) {
      const button = make("button", { textContent: header.textContent });
      button.addEventListener("click", () => this.sort(header));
      header.replaceChildren(button);
    }
    this.show();
  }

  sort(header) {
    const numeric = header.classList.contains("n");
    const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
    for (const other of this.headers) other.ariaSort = null;
    header.ariaSort = descending ? "descending" : "ascending";

    for (const row of this.rows) {
      const cell = row.element.cells[header.cellIndex];
      const text = cell.getAttribute("data-value") ?? cell.textContent;
      row.key = numeric ? parseFloat(text.replaceAll(",", "")) : text;
      row.unknown = numeric && !(row.key >= 0);
    }
    const compare = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    const sign = descending ? -1 : 1;
    this.rows.sort((a, b) => a.unknown - b.unknown || sign * compare(a.key, b.key) || 0);
    this.show();
  }

  // To the rows of one server, or with null to all.
  narrow(server, name) {
    this.server = server;
    this.search.value = "";
    this.chip.hidden = !server;
    this.chip.textContent = name;
    this.chip.ariaLabel = `Only ${name}. Show all servers`;
    this.show();
  }

  matches(row, words) {
    if (this.server && row.element.dataset.server !== this.server) return false;
    if (words.length === 0) return true;
    row.text ??= Array.from(row.element.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    return words.every((word) => row.text.includes(word));
  }

  show(limit = FIRST_ROWS) {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = this.rows.filter((row) => this.matches(row, words));
    const shown = found.slice(0, limit);
    const left = found.length - shown.length;
    this.body.replaceChildren();
    for (const row of shown) this.body.append(row.element);
    this.status.textContent = `Showing ${count(shown.length)} of ${count(found.length)}`;
    this.more.hidden = left === 0;
    this.more.textContent = `Show ${count(Math.min(left, MORE_ROWS))} more`;
  }

  showMore() {
    const before = this.body.rows.length;
    this.show(before + MORE_ROWS);
    Object.assign(this.body.rows[before], { tabIndex: -1 }).focus();
  }
}

// A map is one stop for Tab; the arrows go through its servers by weight.
function addArrowKeys(map) {
  const tiles = [...map.querySelectorAll(".server")];
  const choose = (chosen) => tiles.forEach((tile) => (tile.tabIndex = tile === chosen ? 0 : -1));
  choose(tiles[0]);
  map.addEventListener("focusin", (event) => choose(event.target));
  map.addEventListener("keydown", (event) => {
    const at = tiles.indexOf(event.target);
    const next = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1 };
    const to = { ...next, Home: 0, End: tiles.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    tiles[to]?.focus();
  });
}

function addTips(maps) {
  const tip = make("div", { className: "tip", hidden: true, ariaHidden: "true" });
  document.body.append(tip);
  for (const tool of maps.querySelectorAll(".tool")) {
    tool.dataset.tip = tool.title;
    tool.removeAttribute("title");
  }
  const show = (target, x, y) => {
    const server = target.closest(".server");
    tip.hidden = !server;
    if (!server) return;
    const lines = [target.closest(".tool")?.dataset.tip, server.ariaLabel].filter(Boolean);
    tip.replaceChildren(...lines.map((textContent) => make("p", { textContent })));
    const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
    tip.style.translate = `${scrollX + Math.max(8, Math.min(x, room))}px ${scrollY + y}px`;
  };
  const hide = () => (tip.hidden = true);
  maps.addEventListener("pointermove", (event) => show(event.target, event.x + 12, event.y + 18));
  maps.addEventListener("focusin", ({ target }) => {
    const box = target.getBoundingClientRect();
    show(target, box.left, box.bottom + 6);
  });
  maps.addEventListener("pointerleave", hide);
  maps.addEventListener("focusout", hide);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
}

document.documentElement.className = "loading";
document.addEventListener("DOMContentLoaded", () => {
  new Sheet(document.getElementById("servers"));
  const section = document.getElementById("tools");
  const tools = new Sheet(section);
  document.documentElement.className = "";

  const maps = document.getElementById("map");
  if (!maps) return;
  maps.querySelectorAll(".map").forEach(addArrowKeys);
  addTips(maps);
  maps.addEventListener("click", (event) => {
    const server = event.target.closest(".server");
    if (!server) return;
    event.preventDefault();
    tools.narrow(server.hash.slice(1), server.querySelector("b").textContent);
    tools.chip.focus({ preventScroll: true });
    section.scrollIntoView();
  });
});
