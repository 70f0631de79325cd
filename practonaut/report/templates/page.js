// Filters runs, follows links into closed ones, and enlarges pictures. The page reads without it.

const filters = document.querySelector(".filters");
const dialog = document.querySelector("dialog");
const stage = dialog.querySelector("div");
const zoom = dialog.querySelector("[value=zoom]");
const runs = [...document.querySelectorAll(".run")];
const FIELDS = ["result", "task", "cause", "text"];

function applyFilters() {
  const [result, task, cause, text] = FIELDS.map((name) => filters.elements[name].value);
  let shown = 0;
  for (const run of runs) {
    const fits =
      (!result || run.dataset.result === result) &&
      (!task || run.dataset.task === task) &&
      (!cause || run.dataset.cause.split(" ").includes(cause)) &&
      (!text || run.textContent.toLowerCase().includes(text.toLowerCase()));
    run.hidden = !fits;
    if (fits) shown += 1;
  }
  filters.querySelector("output").value = `${shown} of ${runs.length} runs`;
}

function setFilters(values) {
  for (const name of FIELDS) filters.elements[name].value = values.get(name) ?? "";
  applyFilters();
}

/** The address names an element to show, or holds the filters, as in `#cause=timeout`. */
function followAddress() {
  const fragment = location.hash.slice(1);
  const target = document.getElementById(fragment);
  if (target) {
    const run = target.closest(".run");
    if (run?.hidden) setFilters(new Map());
    if (run) run.open = true;
    target.scrollIntoView();
  } else if (filters) {
    setFilters(new URLSearchParams(fragment));
    if (fragment) document.getElementById("runs").scrollIntoView();
  }
}

/** At its real size a picture is centred on the close-up that was clicked. */
function fitPicture() {
  const svg = stage.firstElementChild;
  const { x, y, width, height } = svg.viewBox.baseVal;
  const fitting = Math.min(stage.offsetWidth / width, stage.offsetHeight / height, 2);
  const scale = zoom.ariaPressed === "true" ? fitting : Math.max(1, fitting);
  svg.style.cssText = `width:${width * scale}px;height:${height * scale}px;--unit:${1 / scale}`;
  const [left, top, across, down] = svg.dataset.closeUp.split(" ").map(Number);
  stage.scrollTo(
    (left + across / 2 - x) * scale - stage.clientWidth / 2,
    (top + down / 2 - y) * scale - stage.clientHeight / 2,
  );
}

function enlarge(button) {
  const svg = button.querySelector("svg").cloneNode(true);
  svg.dataset.closeUp = svg.getAttribute("viewBox");
  svg.setAttribute("viewBox", svg.dataset.whole ?? svg.dataset.closeUp);
  dialog.querySelector("strong").textContent = svg.ariaLabel;
  stage.replaceChildren(svg);
  dialog.showModal();
  fitPicture();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".picture");
  if (button) enlarge(button);
});
zoom.addEventListener("click", () => {
  zoom.ariaPressed = String(zoom.ariaPressed !== "true");
  fitPicture();
});
if (filters) {
  filters.hidden = false;
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => {
    const chosen = [...new FormData(filters)].filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
    applyFilters();
  });
  applyFilters();
}
addEventListener("hashchange", followAddress);
followAddress();
