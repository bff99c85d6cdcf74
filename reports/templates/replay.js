"use strict";

// A string becomes a text node, so nothing that is passed here is ever read as markup.
function make(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

// The replay is made from the steps on the page: the first container's, and then the proof's.
function addReplay(steps) {
  const [shortest, longest] = [600, 2500];
  const scenes = [...steps.querySelectorAll(".scene")];
  const links = steps.querySelectorAll("nav a");
  const frames = [...steps.querySelectorAll(".tracks b")].flatMap((title, track) =>
    scenes
      .map((scene, step) => ({ title: title.textContent, track, step, one: scene.querySelectorAll(".try")[track] }))
      .filter((frame) => frame.one?.matches(".good, .bad")));
  if (!frames.length) return;
  // An error stands at the end of a long output.
  for (const output of steps.querySelectorAll(".try.bad .screen")) output.scrollTop = output.scrollHeight;

  const button = make("button", { type: "button" }, "Replay the run");
  const slider = make("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": "Step" });
  const status = make("output", { "aria-live": "polite" });
  const screen = make("pre", { class: "screen", tabindex: 0, "aria-label": "Replay" });
  const parts = [slider, status, screen];
  for (const part of parts) part.hidden = true;
  steps.querySelector("h2").after(
    make("div", { class: "player" }, make("div", { class: "controls" }, button, slider, status), screen));
  let timer = null;

  function show(index, ended) {
    const { title, track, step, one } = frames[index];
    const lines = frames.slice(Math.max(0, index - 30), index + 1)
      .filter((frame) => frame.track === track)
      .flatMap((frame) => [...frame.one.querySelectorAll(frame.one === one && !ended ? ".typed" : ".screen span")]);
    screen.replaceChildren(make("div", {}, lines.map((line) => line.cloneNode(true))));
    screen.scrollTop = screen.scrollHeight;
    const result = `${one.querySelector("b").textContent}, ${one.querySelector(".time").textContent}`;
    status.textContent = `${title}, step ${step + 1} of ${scenes.length}: ${ended ? result : "running"}`;
    slider.value = index;
    links.forEach((link, n) => (n === step ? link.setAttribute("aria-current", "step") : link.removeAttribute("aria-current")));
  }

  function play(index) {
    const { one } = frames[index];
    show(index, false);
    timer = setTimeout(() => {
      show(index, true);
      if (index === frames.length - 1) pause();
      else timer = setTimeout(() => play(index + 1), one.matches(".bad") ? longest : shortest);
    }, Math.min(one.dataset.seconds * 1000, longest));
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    button.textContent = slider.value === slider.max ? "Replay the run" : "Go on";
  }

  button.addEventListener("click", () => {
    if (timer !== null) return pause();
    for (const part of parts) part.hidden = false;
    button.textContent = "Pause";
    play(slider.value === slider.max ? 0 : Number(slider.value));
  });
  slider.addEventListener("input", () => {
    pause();
    show(Number(slider.value), true);
  });
}

document.querySelectorAll(".steps").forEach(addReplay);
