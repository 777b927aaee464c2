// Tries out night/report.html in the frame, and writes what is wrong with it into <output>.
"use strict";

const settings = new URLSearchParams(location.search);
const frame = document.querySelector("iframe");
const complaints = [];

const all = (selector) => [...frame.contentDocument.querySelectorAll(selector)];
const one = (selector) => frame.contentDocument.querySelector(selector);
const style = (element) => frame.contentWindow.getComputedStyle(element);
const pause = () => new Promise((done) => setTimeout(done, 100));
const isVisible = (element) => element.checkVisibility();

function load(start) {
  const loaded = new Promise((done) => frame.addEventListener("load", done, { once: true }));
  start();
  return loaded;
}
const visit = (address) => load(() => (frame.src = address));

function expect(holds, what) {
  if (!holds) complaints.push(`not so: ${what}`);
}

// As WCAG defines it.
function luminance(colour) {
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => linear(part / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function background(element) {
  const colour = style(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
}

function checkColours() {
  const isDark = luminance(background(one("body"))) < 0.1;
  expect(isDark === (settings.get("scheme") === "dark"), "the page follows the colour scheme");
  const poor = all("h1, h3, h4, p, a, pre, mark, dt, th, label, select, .tag, .figure").find((element) => {
    const both = [style(element).color, background(element)].map(luminance);
    return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05) < 4.5;
  });
  expect(!poor, `text stands out from its background (${poor?.tagName}.${poor?.className})`);
}

function checkSelfContained() {
  expect(all("[src], link, object, iframe").length === 0, "it loads nothing");
  const lost = all("a[href]")
    .map((link) => link.getAttribute("href"))
    .find((to) => to !== "#close" && !frame.contentDocument.getElementById(to.slice(1)));
  expect(!lost, `each link leads to a place on the page (${lost})`);
}

function checkWidth() {
  for (const folded of all("details")) folded.open = true;
  const page = frame.contentDocument.documentElement;
  expect(page.scrollWidth <= page.clientWidth, `nothing sticks out (${page.scrollWidth} px)`);
}

function checkFinding() {
  expect(one("main h1").textContent === "1 new finding", "the answer comes first");
  expect(one("main h1").getBoundingClientRect().bottom < 200, "the answer is on the first screen");
  expect(all(".finding").map((finding) => finding.dataset.state).join() === "new,fixed", "news is first");
  one(".more").open = true;
  for (const place of [".difference td", ".contrast .tensor"]) {
    const marks = [...one(".finding").querySelectorAll(`${place} mark`)];
    const [expected, got] = [marks[0], marks[place.includes("td") ? 1 : marks.length / 2]];
    expect(isVisible(got) && expected.textContent !== got.textContent, "the marked elements differ");
    expect(style(expected).color !== style(got).color, "expected and got look different");
  }
  const boxes = all(".more[open] .graph g");
  expect(boxes.length >= 3, "the graph has an input, a call and an output");
  for (const box of boxes) {
    const [rect, ...texts] = [...box.children].map((part) => part.getBBox().width);
    expect(Math.max(...texts) < rect, "labels fit their boxes");
    expect(/\[.*\]/.test(box.textContent), "each box has a shape");
  }
  const lines = all(".plot .line");
  expect(lines.length === 3 && lines.every((line) => line.getBBox().height > 0), "the plots rise");
}

async function checkCopying() {
  let copied;
  frame.contentWindow.navigator.clipboard.writeText = async (text) => (copied = text);
  const block = all(".to-copy").find((code) => code.textContent.includes(" replay "));
  block.querySelector("button").click();
  await pause();
  expect(/ replay night\/findings\/\w+\.json .*last-index$/.test(copied), "a command is copied");
}

async function checkMatrix() {
  const panels = () => all(".panel").filter((panel) => style(panel).display !== "none");
  expect(all(".matrix .passed").length > 100 && panels().length === 0, "the matrix is filled");
  one(".matrix .passed").click();
  await pause();
  expect(panels()[0].querySelector("pre").textContent.includes("return"), "a cell shows a case");
  one(".matrix .bug").click();
  await pause();
  const { left, right } = panels()[0].getBoundingClientRect();
  expect(left >= 0 && right <= frame.contentWindow.innerWidth, "the panel is on the screen");
  panels()[0].querySelector(".links a").click();
  await pause();
  expect(one(".finding:target") && panels().length === 0, "a red cell leads to its finding");
}

const TASKS = {
  pose() {},
  async use() {
    checkFinding();
    checkColours();
    checkSelfContained();
    await checkCopying();
    await checkMatrix();
    checkWidth();
  },
  async distrust() {
    await pause();
    expect(!window.taken && all("img").length === 0 && all("script").length === 1, "nothing ran");
    for (const place of ["option", ".title", ".glance pre", ".difference", "dd", ".panel pre", ".reasons"])
      expect(all(place).some((part) => part.textContent.includes("<img src=x")), `${place} has it`);
    const backend = one("[name=backend]");
    backend.selectedIndex = 1;
    backend.dispatchEvent(new Event("input", { bubbles: true }));
    await load(() => frame.contentWindow.location.reload());
    expect(one("[role=status]").textContent === "2 of 2 findings" && !window.taken, "it can be a filter");
    checkSelfContained();
    checkWidth();
  },
};

frame.width = settings.get("width");
addEventListener("DOMContentLoaded", async () => {
  try {
    await visit("night/report.html");
    await TASKS[settings.get("task")]();
  } catch (error) {
    complaints.push(error.stack.replaceAll("\n", " "));
  }
  document.querySelector("output").textContent = complaints.join("; ") || "all is well";
});
