// Conveniences only: every page works without them.
const TYPING_PAUSE = 120;
const AWAITED_PAUSE = 1500;

// The policy lets no string become markup, so the browser parses the answer itself.
function load(address) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.responseType = "document";
    request.onloadend = () => resolve(request.response);
    request.open("GET", address);
    request.send();
  });
}

function updateAsItChanges(form) {
  let timer;
  let newest;
  const update = async () => {
    const filled = [...new FormData(form)].filter(([, value]) => value);
    const address = form.action + (filled.length ? "?" + new URLSearchParams(filled) : "");
    const asked = (newest = load(address));
    const fresh = (await asked)?.getElementById(form.dataset.live);
    if (asked !== newest) return;
    // The server has stopped or the sign-in has ended, which a whole page explains.
    if (!fresh) return location.assign(address);
    document.getElementById(form.dataset.live).replaceWith(fresh);
    history.replaceState(null, "", address);
    document.getElementById("announcer")?.replaceChildren(fresh.querySelector("[data-announced]").textContent);
  };
  const updateAfter = (pause) => {
    clearTimeout(timer);
    timer = setTimeout(update, pause);
  };
  form.addEventListener("input", () => updateAfter(TYPING_PAUSE));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    updateAfter(0);
  });
}

function refreshWhileAwaited(region) {
  setTimeout(async () => {
    const fresh = (await load(location.href))?.getElementById(region.id);
    if (!fresh) return location.reload();
    if (fresh.hasAttribute("data-awaited")) refreshWhileAwaited(region);
    else region.replaceWith(fresh);
  }, AWAITED_PAUSE);
}

function guardWhatWasTyped(form) {
  form.addEventListener("input", () => form.toggleAttribute("data-unsaved", true));
  form.addEventListener("submit", () => form.removeAttribute("data-unsaved"));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  addEventListener("beforeunload", (event) => {
    if (form.hasAttribute("data-unsaved")) event.preventDefault();
  });
}

function moveByKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const query = document.querySelector("input[type=search]");
  if (event.key === "/" && query && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    query.focus();
    query.select();
  }
  const stops = [query, ...document.querySelectorAll(".results h2 a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
  if (next) {
    event.preventDefault();
    next.focus();
  }
}

// So that a reload does not report the same change again.
function dropReportFromAddress() {
  const address = new URL(location.href);
  if (!address.searchParams.has("done")) return;
  for (const name of ["done", "finding", "ids", "detail"]) address.searchParams.delete(name);
  history.replaceState(null, "", address);
}

// On one's own machine the cookie goes only to a path that an agent's link lacks. Storage, unlike it, is one port's.
function leadIntoCorner() {
  const corner = location.pathname.match(/^\/in\/[0-9a-f]{16}(?=\/)/)?.[0];
  if (corner && document.querySelector(".account")) localStorage.setItem("corner", corner);
  const known = !corner && document.querySelector("[data-outside]") && localStorage.getItem("corner");
  if (known) location.replace(known + location.pathname + location.search + location.hash);
}

document.querySelectorAll("[data-live]").forEach(updateAsItChanges);
document.querySelectorAll("[data-awaited]").forEach(refreshWhileAwaited);
document.querySelectorAll("[data-editor]").forEach(guardWhatWasTyped);
addEventListener("keydown", moveByKey);
dropReportFromAddress();
if (matchMedia("(max-width: 46rem)").matches) document.querySelector("[data-folds]")?.removeAttribute("open");
const typed = document.querySelector(".query input");
typed?.setSelectionRange(typed.value.length, typed.value.length);
leadIntoCorner();
