for (const button of document.querySelectorAll("[data-copy]")) {
  const text = button.previousElementSibling;
  // A page on plain HTTP has no clipboard, so there the button selects the text.
  button.textContent = navigator.clipboard ? "Copy" : "Select";
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  });
}
