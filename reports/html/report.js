// Only conveniences: the report reads the same without scripts.
"use strict";

for (const block of document.querySelectorAll(".to-copy")) {
  const code = block.querySelector("pre");
  const button = document.createElement("button");
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served without TLS has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  block.append(button);
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && document.querySelector(".panel:target")) location.hash = "close";
});
