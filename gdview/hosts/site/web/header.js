/** The menu of pages, and the choice of theme. */
import { element } from "../../../player/web/dom.js";

const THEME = "gdlab theme";

/**
 * @param {HTMLElement} header
 * @param {{name: string, title: string, section: string}[]} course
 * @param {(page: string, label: string) => HTMLAnchorElement} linkTo
 */
export function buildHeader(header, course, linkTo) {
  const sections = [...new Set(course.map(({ section }) => section))].flatMap((section) => {
    /** @type {HTMLElement[]} */
    const links = course.filter((page) => page.section === section).map(({ name, title }) => linkTo(name, title));
    return section ? [element("details", {}, element("summary", {}, section), element("div", {}, ...links))] : links;
  });
  const [nav, settings] = [
    element("nav", { "aria-label": "Lessons" }, ...sections),
    element("button", { type: "button" }, "Settings"),
  ];
  settings.onclick = () => (settings.ariaExpanded = String(document.body.classList.toggle("ui-settings")));
  addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element ? target.closest("summary")?.parentNode : null;
    for (const open of nav.querySelectorAll("details")) open.open &&= open === chosen;
  });
  header.append(settings, nav, themeChoice());
}

function themeChoice() {
  const select = element("select", { "aria-label": "Theme" });
  select.append(new Option("System", "light dark"), new Option("Light", "light"), new Option("Dark", "dark"));
  const apply = () => (document.documentElement.style.colorScheme = select.value);
  select.onchange = apply;
  try {
    select.value = localStorage.getItem(THEME) ?? select.value;
    select.addEventListener("change", () => localStorage.setItem(THEME, select.value));
  } catch {
    // Storage is blocked, so the choice lasts only until a reload.
  }
  apply();
  return select;
}
