// A long table keeps its later rows in a template, where they cost no layout until they are asked for.
function addFilters(listing) {
  const body = listing.querySelector("tbody");
  const batch = Number(listing.dataset.batch);
  const rows = [...body.rows, ...listing.querySelector("template").content.children];
  const [search, kind] = ["input", "select"].map((tag) => listing.querySelector(`.filters ${tag}`));
  const [count, more] = ["output", "button"].map((tag) => listing.querySelector(tag));
  let texts = null;
  let shown = batch;

  function update() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) texts ??= rows.map((row) => row.textContent.toLowerCase());
    const found = rows.filter((row, n) =>
      (!kind.value || row.dataset.kind === kind.value) && words.every((word) => texts[n].includes(word)));
    body.replaceChildren(...found.slice(0, shown));
    const [seen, all] = [Math.min(shown, found.length), found.length].map((number) => number.toLocaleString("en"));
    count.textContent = found.length ? `${seen} of ${all}` : "Nothing matches";
    more.hidden = found.length <= shown;
  }

  const kinds = [...new Set(rows.map((row) => row.dataset.kind))].filter(Boolean).sort();
  for (const name of kinds) kind.add(new Option(name));
  kind.hidden = kinds.length < 2;
  search.value = new URLSearchParams(location.search).get("q") ?? "";
  const filters = listing.querySelector(".filters");
  filters.hidden = rows.length < 6 && !search.value;
  filters.addEventListener("input", () => {
    shown = batch;
    update();
  });
  more.addEventListener("click", () => {
    shown += batch;
    update();
  });
  update();
}

document.querySelectorAll(".listing").forEach(addFilters);
