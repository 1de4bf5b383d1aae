// Making the theme's menu work by keyboard in a narrow window, which is also what 200% zoom gives.
// The menu is then a drawer whose panels slide over each other. Nothing here changes how a page looks.

const drawer = document.querySelector("#__drawer");
const CLOSED_PANEL = ".md-nav__toggle:not(:checked) ~ .md-nav";
const PANEL = ".md-nav--primary, .md-nav__toggle ~ .md-nav";
const menuSidebar = () => document.querySelector(".md-sidebar--primary");

/** Return the header's button for the menu. Material has only a label, which cannot take the focus. */
function menuButton() {
  const label = document.querySelector('.md-header label[for="__drawer"]');
  if (label) {
    const button = element("button", { type: "button", onclick: () => drawer.click() }, ...label.childNodes);
    for (const { name, value } of label.attributes) button.setAttribute(name, value);
    button.ariaLabel ??= document.querySelector(".md-nav--primary")?.ariaLabel;
    label.replaceWith(button);
  }
  return document.querySelector('.md-header button:is([for="__drawer"], [data-md-component="drawer"])');
}

/** Let the focus reach only the parts of the menu that are in sight, and return those of the top panel. */
function limitFocusToSight() {
  const sidebar = menuSidebar();
  if (!sidebar) return [];
  sidebar.inert = getComputedStyle(sidebar).position === "fixed" && !drawer.checked;
  menuButton()?.setAttribute("aria-expanded", drawer.checked);

  const panels = [...sidebar.querySelectorAll(PANEL)];
  const doPanelsSlide = panels.length > 0 && getComputedStyle(panels[0]).position === "absolute";
  const top = panels.findLast((panel) => !panel.closest(CLOSED_PANEL) && panel.offsetWidth);
  for (const panel of panels) panel.inert = doPanelsSlide && !panel.contains(top);
  const stops = [...sidebar.querySelectorAll("a, label")];
  for (const stop of stops) stop.inert = doPanelsSlide && stop.closest(PANEL) !== top;
  // The theme clicks a focused label on Enter, but lets only some labels take the focus.
  for (const label of sidebar.querySelectorAll('label:not([for="__drawer"], [tabindex="0"]), [data-fb-stop]')) {
    label.dataset.fbStop = "";
    label.tabIndex = doPanelsSlide ? 0 : -1;
  }

  // Zensical's modern look folds the table of contents behind a floating button.
  const contentsButton = document.querySelector(".md-sidebar-button");
  const contents = document.querySelector(".md-sidebar--secondary .md-sidebar__inner");
  if (contentsButton && contents) {
    contents.inert = contentsButton.offsetWidth > 0 && !contentsButton.control?.checked;
    contentsButton.tabIndex = 0;
  }
  return stops.filter((stop) => !stop.inert && stop.tabIndex >= 0 && stop.offsetWidth);
}

/** After a key opened or closed a part of the menu, move the focus to what is now in sight. */
function followToggle({ target: toggle }) {
  if (!toggle.matches(".md-toggle")) return;
  const focused = document.activeElement;
  const isByKeyboard = focused.matches(":focus-visible");
  const stops = limitFocusToSight();
  if (!isByKeyboard) return;
  const next = stops.find((stop) => stop.control === toggle) ?? stops[0];
  if (toggle === drawer && !drawer.checked) {
    if (menuSidebar()?.contains(focused)) menuButton()?.focus();
  } else if (toggle === drawer || focused.inert) next?.focus({ preventScroll: true });
}

if (drawer) {
  document.addEventListener("change", followToggle);
  addEventListener("resize", limitFocusToSight);
  onKey(document, ({ key }) => key === "Escape" && drawer.checked && drawer.click());
  // The open drawer covers the page, so it closes when the focus moves on.
  document.addEventListener("focusin", ({ target }) => {
    const isElsewhere = target !== menuButton() && !menuSidebar()?.contains(target);
    if (drawer.checked && isElsewhere && target.matches(":focus-visible")) drawer.click();
  });
  if (window.document$) window.document$.subscribe(limitFocusToSight);
}
