// What the page's scripts share, and what concerns the whole page.
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

// MLflow shows the page in a frame that has no address of its own, where a link to "#section" would lead nowhere.
document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (target && window.parent !== window) {
    event.preventDefault();
    document.querySelector(target).scrollIntoView();
  }
});
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
