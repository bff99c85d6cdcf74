// Open a share code. It comes from anyone, so it is bounded, held to the story's schema, and only ever made into text.

class Refusal extends Error {}
const DAMAGED = "This code is damaged or cut short. Copy all of it again.";

async function unpack(given, { prefix, limits, schema }) {
  if (given.length > 2 * limits.code) throw new Refusal(`A code has at most ${limits.code.toLocaleString("en")} characters.`);
  // Mail and chat wrap long lines, and people paste the whole link.
  const code = given.slice(given.lastIndexOf("#") + 1).replace(/\s|%20|%0A/gi, "").replace(/^["'`<]+|["'`>.]+$/g, "");
  if (!/^fr\d+\./.test(code)) throw new Refusal(`This is not a share code: one begins with “${prefix}”`);
  if (!code.startsWith(prefix)) throw new Refusal("This code is from a newer FirstRun. Open it on a newer site.");
  if (code.length > limits.code) throw new Refusal(`A code has at most ${limits.code.toLocaleString("en")} characters.`);
  try {
    const packed = atob(code.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    const story = JSON.parse(await inflate(Uint8Array.from(packed, (byte) => byte.charCodeAt(0)), limits.unpacked));
    if (fits(story, schema, schema.$defs) && story.scenes.every((scene) => scene.tries.length === story.tracks.length)
      && story.tracks.length <= 2) return story;
  } catch (error) {
    if (error instanceof Refusal) throw error;
  }
  throw new Refusal(DAMAGED);
}

async function inflate(bytes, limit) {
  // A few bytes at a time, as the browser unpacks the whole of each piece before it hands any over.
  const pieces = new ReadableStream({
    pull(source) {
      if (bytes.length) source.enqueue(bytes.subarray(0, 512));
      else source.close();
      bytes = bytes.subarray(512);
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > limit) throw new Refusal(`This code unpacks to more than ${limit.toLocaleString("en")} bytes, and is not opened.`);
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}

function fits(value, shape, named) {
  if (shape.$ref) return fits(value, named[shape.$ref.split("/").pop()], named);
  if (shape.enum) return shape.enum.includes(value);
  if (shape.type === "array") return Array.isArray(value) && value.every((item) => fits(item, shape.items, named));
  if (shape.type === "object") return shape.required.every((name) => fits(value?.[name], shape.properties[name], named));
  return typeof value === shape.type;
}

// The same as story.html.j2 draws.
function draw(story) {
  const printable = (text) => text.replaceAll("\r\n", "\n").replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
  const node = (tag, name, ...children) =>
    make(tag, name ? { class: name } : {}, children.flat().map((child) => (typeof child === "string" ? printable(child) : child)));
  const set = (element, attributes) => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const screen = (lines) => lines.length && set(node("pre", "screen", lines.map((line) => node("span", line.kind, line.text))), { tabindex: 0 });
  const tried = (one, track) => set(
    node("div", `try ${one.tone}`,
      node("p", "", node("span", "track", story.tracks[track].title), node("b", "", one.result), node("span", "time", one.time)),
      screen(one.lines)),
    { "data-seconds": one.seconds });
  const scene = (step, n) => set(
    node("section", "scene", node("h3", "", `Step ${n + 1} `, node("span", "place", step.place)), step.tries.map(tried)),
    { id: `step-${n + 1}`, tabindex: -1 });
  const link = (step, n) => node("li", "", make("a", { href: `#step-${n + 1}` }, node("span", "label", step.label),
    step.tries.map((one) => make("span", { class: `mark ${one.tone}`, role: "img", "aria-label": one.result }))));
  const entry = (one) => node("li", one.tone, node("span", `mark ${one.tone}`), node("code", "", one.label), node("span", "", one.text));

  return node("div", "story",
    node("header", `verdict ${story.tone}`, node("h1", "", story.headline), node("p", "subject", story.page),
      story.reason && story.panels[0]?.text !== story.reason && node("p", "", story.reason), node("p", "muted", story.facts)),
    node("div", "panels", story.panels.map((panel) => node("section", `panel ${panel.tone}`,
      node("h2", "", panel.title), node("p", "place", panel.place), node("p", "", panel.text), screen(panel.lines)))),
    story.scenes.length && node("section", "steps", node("h2", "", "Steps"),
      make("nav", { "aria-label": "Steps" }, node("ol", "", story.scenes.map(link))),
      node("div", "scenes",
        node("div", "tracks", story.tracks.map((track) => node("p", "", node("b", "", track.title), " ", node("span", "muted", track.detail)))),
        story.scenes.map(scene))),
    story.sections.map((section) => node("section", "aftermath", node("h2", "", section.title),
      section.text && node("p", "", section.text), node("ol", section.kind, section.entries.map(entry)))));
}

function addViewer(form) {
  const [problem, shared, view] = ["problem", "shared", "view"].map((id) => document.getElementById(id));
  const rules = JSON.parse(form.dataset.rules);

  async function open(code) {
    view.replaceChildren();
    problem.textContent = "";
    try {
      if (code) view.replaceChildren(draw(await unpack(code, rules)));
      view.querySelectorAll(".steps").forEach(addReplay);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
    }
    form.hidden = view.hasChildNodes();
    shared.hidden = !form.hidden;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    open(form.elements.code.value);
  });
  // The address holds the code, so a step's link must not replace it.
  document.body.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    document.getElementById(link.hash.slice(1)).focus();
  });
  addEventListener("hashchange", () => open(location.hash));
  open(location.hash);
}

document.querySelectorAll("form#viewer").forEach(addViewer);
