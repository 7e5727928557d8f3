// Clicks through the sample page. A failed check throws, which reaches the console.
const all = (selector) => [...document.querySelectorAll(selector)];
const seen = (selector) => all(selector).filter((node) => node.checkVisibility());
const read = (selector) => seen(selector).map((node) => node.textContent);
const click = (selector) => document.querySelector(selector).click();
function check(what, found, wanted) {
  if (String(found) !== String(wanted)) throw new Error(`${what}: ${found}, not ${wanted}`);
}

click("#section-1 th:nth-child(3) button");
check("ascending", read("#section-1 td:first-child"), [5, 4, 2, 1, 6, 3]);
click("#section-1 th:nth-child(3) button");
check("descending", read("#section-1 td:first-child"), [6, 1, 2, 4, 5, 3]);

click("#section-1 td button");
check("command", read("dialog pre"), "antipode bounds cube:6");
check("hardware", read("dialog dd").includes("Abacus"), true);
click("dialog button");
check("closed", seen("dialog").length, 0);

click("#section-2 th button");
click("#section-2 th button");
check("hidden rows sort too", read("#section-2 td:first-child")[0], 251);
check("first rows", seen("#section-2 tbody tr").length, 200);
click("#section-2 .more");
check("all rows", seen("#section-2 tbody tr").length, 251);

const trail = "#section-3 .trail:first-child";
check("start", read(`${trail} pre`), "ACC");
click(`${trail} .next`);
click(`${trail} .next`);
check("forward", read(`${trail} pre`), "BCB");
click(`${trail} .back`);
check("back", read(`${trail} pre`), "BCC");
check("one picture", seen(`${trail} svg`).length, 1);
const [slider] = all(`${trail} input`);
slider.value = slider.max;
slider.dispatchEvent(new Event("input"));
check("end", read(`${trail} pre`), "CAA");
check("no step past the end", all(`${trail} .next`)[0].disabled, true);

check("injected elements", all("img").length, 0);
check("sideways scrolling", document.documentElement.scrollWidth <= innerWidth, true);
document.body.dataset.checks = "passed";
