// Print and Back, for a sheet shown as a page. An app on the Home Screen has neither of its own.
const print = document.querySelector("#print");

if (print) {
  print.hidden = false;
  print.onclick = () => window.print();
  document.querySelector("#back").onclick = (event) => {
    if (history.length < 2) return;
    event.preventDefault();
    history.back();
  };
  // Choosing the paper adds no step for Back to undo.
  document.querySelector(".on-screen nav").onclick = (event) => {
    if (!event.target.href) return;
    event.preventDefault();
    location.replace(event.target.href);
  };
}
