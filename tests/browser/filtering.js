// The tasks for the 200 findings of tests/e2e/many_findings.sh, where a finding's id is its number.
"use strict";

const NUMBERS = [...Array(200).keys()];
const stateOf = (n) => ["fixed", "open", "come-back", "new"][n % 4];
const verdictOf = (n) => ["error", "timeout", "wrong-value", "crash", "wrong-value"][n % 5];
const backendOf = (n) => ["cpu", "tvm", "tvm:pipeline=fusing"][n % 3];

const field = (name) => one(`#filters [name=${name}]`);
const status = () => one("[role=status]").textContent;
const focused = () => frame.contentDocument.activeElement;

function expectShown(isWanted, what) {
  const shown = all(".finding").filter(isVisible).map((finding) => Number(finding.id));
  expect(shown.sort((a, b) => a - b).join() === NUMBERS.filter(isWanted).join(), `${what} (${shown})`);
}

function type(text) {
  field("text").focus();
  field("text").select();
  frame.contentDocument.execCommand(text ? "insertText" : "delete", false, text);
}

function choose(name, value) {
  field(name).value = value;
  field(name).dispatchEvent(new Event("input", { bubbles: true }));
}

function checkGlances() {
  for (const finding of all(".finding")) {
    const isSilent = verdictOf(Number(finding.id)) === "wrong-value";
    const [program, message] = finding.querySelectorAll(".glance pre");
    const difference = isSilent ? finding.querySelector(".difference td + td mark") : message;
    expect(isVisible(program) && isVisible(difference), `${finding.id} needs no click`);
    expect(!isVisible(finding.querySelector(".graph")), `${finding.id} has the rest folded`);
  }
}

function checkText() {
  type("VARIANT-17.");
  expectShown((n) => n === 17, "a title is found in any case");
  type("depth15. frame");
  expectShown((n) => n === 15, "words are found in any order, in the folded message too");
  type("a00000000042");
  expectShown((n) => n === 42, "a former id is found");
  type("return");
  expect(status() === "200 of 200 findings", "the program is searched");
  type("replay");
  expectShown(() => false, "the commands are not searched");
  expect(isVisible(one("#no-match")) && status() === "0 of 200 findings", "it says that none match");
  one("#no-match button").click();
  expectShown(() => true, "all come back");
  expect(!isVisible(one("#no-match")) && focused() === field("text"), "the focus is not lost");
}

function checkMenus() {
  choose("symptom", "loud");
  expectShown((n) => verdictOf(n) !== "wrong-value", "the loud ones are chosen");
  choose("symptom", "crash");
  expectShown((n) => verdictOf(n) === "crash", "a verdict is chosen");
  one("#filters button").click();
  choose("state", "come-back");
  expectShown((n) => stateOf(n) === "come-back", "a state is chosen");
  expect(field("state").selectedOptions[0].text === "came back (50)", "a menu gives counts");
  choose("state", "");
  choose("backend", "tvm");
  expectShown((n) => backendOf(n) === "tvm", "a backend is chosen, and not its longer namesake");
}

function checkKeyboard() {
  for (const control of all("#filters :is(input, select, button), .finding:not([hidden]) .more > summary")) {
    control.focus();
    const hasName = control.labels?.length > 0 || control.matches("button, summary");
    expect(focused() === control && control.tabIndex >= 0 && hasName, `Tab reaches a named ${control.tagName}`);
  }
  focused().dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
  expect(focused() === field("text"), "a slash leads to the text field");
}

async function checkAddress() {
  const isWanted = (n) => n % 60 === 47 || n % 60 === 59;
  choose("state", "new");
  choose("symptom", "silent");
  choose("backend", "tvm:pipeline=fusing");
  type("variant return");
  expectShown(isWanted, "the filters add up");
  const shared = frame.contentWindow.location.href;
  await load(() => frame.contentWindow.location.reload());
  expectShown(isWanted, "the filters survive a reload");
  await visit("night/report.html?backend=%3Cimg+src%3Dx%3E");
  expect(status() === "0 of 200 findings" && !one("img"), "an unknown backend matches nothing");
  await visit(`${shared}#a00000000100`);
  expectShown((n) => isWanted(n) || n === 100, "a shared link has the filters and its finding");
  expect(field("text").value === "variant return", "the form shows them");
}

async function checkLinkToHidden() {
  one("#filters button").click();
  choose("backend", "tvm");
  type("nothing-has-this");
  one(".matrix .bug").click();
  await pause();
  const link = [...all(".panel:target .links a")].pop();
  link.click();
  await pause();
  const finding = frame.contentDocument.getElementById(link.hash.slice(1));
  expectShown((n) => n === Number(finding.id), "the matrix leads to a hidden finding");
  expect(status() === "0 of 200 findings, and 1 linked" && focused() === finding, "and says so");
  type("");
  expectShown((n) => backendOf(n) === "tvm", "the next filter hides it again");
  one("a.figure.warn").click();
  await pause();
  const heading = one(".finding:target .id");
  const { x, y } = heading.getBoundingClientRect();
  expect(frame.contentDocument.elementFromPoint(x + 2, y + 2) === heading, "nothing covers a linked finding");
}

TASKS.filter = async () => {
  expect(status() === "200 findings", "all are counted");
  checkGlances();
  checkText();
  checkMenus();
  checkKeyboard();
  await checkAddress();
  await checkLinkToHidden();
  checkWidth();
};

TASKS.scriptless = async () => {
  frame.sandbox = "allow-same-origin";
  await visit("night/report.html?state=new");
  expect(!one(".to-copy button"), "scripts are off");
  expect(!isVisible(one("#filters")) && !isVisible(one("#no-match")), "no dead control shows");
  expectShown(() => true, "all are there");
  checkGlances();
  one(".more > summary").click();
  expect(isVisible(one(".graph")), "the rest unfolds");
};
