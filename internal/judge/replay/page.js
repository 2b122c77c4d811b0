// Plays back `recording`, whose frames say which pieces changed. It knows no rules.
"use strict";

const CELL = 100, MARGIN = 50; // in the units of the drawing
const KEYFRAME_EVERY = 128;
const ARROWS = ["→", "←", "↑", "↓"], ANGLES = [0, 180, 270, 90];
const byId = id => document.getElementById(id);

function draw(parent, name, attributes, text) {
  const node = document.createElementNS(parent.namespaceURI, name);
  set(node, attributes);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

function applyFrame(position, frame) {
  for (const [piece, row, col, dir, level] of frame.c ?? []) position[piece] = {row, col, dir, level};
}

const sameCell = (a, b) => a.row === b.row && a.col === b.col;
const sameSpot = (a, b) => sameCell(a, b) && a.dir === b.dir && a.level === b.level;

class Track {
  constructor(data, mistaken) {
    Object.assign(this, data, {mistaken, last: data.frames.length - 1, keyframes: []});
    const position = [];
    this.frames.forEach((frame, i) => {
      applyFrame(position, frame);
      if (i % KEYFRAME_EVERY === 0) this.keyframes.push([...position]);
    });
    this.node = byId("tracks").appendChild(byId("track").content.firstElementChild.cloneNode(true));
    this.part("h2").textContent = mistaken ? "With the mistake" : "By the rules";
    this.drawBoard(this.part(".board"));
  }

  part(selector) { return this.node.querySelector(selector); }

  // The middle of a row or column. One that is off the board lies in the margin.
  middle(line) { return Math.min(Math.max((line + 0.5) * CELL, -MARGIN / 2), this.size * CELL + MARGIN / 2); }

  drawBoard(svg) {
    const side = this.size * CELL + 2 * MARGIN, fontSize = Math.min(22 + 2 * this.size, 36);
    set(svg, {viewBox: `${-MARGIN} ${-MARGIN} ${side} ${side}`, "aria-label": `The ${this.size} by ${this.size} board`});
    for (let row = 0; row < this.size; row++) {
      draw(svg, "text", {class: "label", "font-size": fontSize, x: -MARGIN / 2, y: this.middle(row)}, this.rows[row]);
      draw(svg, "text", {class: "label", "font-size": fontSize, x: this.middle(row), y: -MARGIN / 2}, this.columns[row]);
      for (let col = 0; col < this.size; col++) {
        const colour = this.colours ? ["white", "red", "blue"][this.colours[row * this.size + col]] : ["white", "dark"][(row + col) % 2];
        const x = col * CELL, y = row * CELL;
        draw(svg, "rect", {class: `cell ${colour}`, x, y, width: CELL, height: CELL});
        if (colour === "blue") draw(svg, "path", {class: "hatch", d: `M${x} ${y + 50}l50 -50m50 0l-100 100m50 0l50 -50`});
      }
    }
    this.marks = draw(svg, "g", {});
    this.tokens = this.pieces.map(name => {
      const group = draw(svg, "g", {"data-piece": name});
      return {group, slab: draw(group, "rect", {x: -42, width: 84}), label: draw(group, "text", {}, name),
        arrow: draw(group, "path", {d: "M-10 -3h8v-6l12 9l-12 9v-6h-8z"})};
    });
  }

  positionAt(index) {
    index = Math.min(index, this.last);
    const key = Math.floor(index / KEYFRAME_EVERY), position = [...this.keyframes[key]];
    for (let i = key * KEYFRAME_EVERY + 1; i <= index; i++) applyFrame(position, this.frames[i]);
    return position;
  }

  show(index, other) {
    const frame = this.frames[index], now = this.positionAt(index), before = this.positionAt(Math.max(index - 1, 0));
    const theirs = other?.positionAt(index);
    const roles = now.map((spot, i) => [
      i === frame?.m ? "mover" : sameCell(spot, before[i]) ? "" : "rider",
      theirs && !sameSpot(spot, theirs[i]) ? "differs" : ""].join(" "));
    const piles = new Map();
    now.forEach((spot, i) => {
      const key = `${spot.row},${spot.col}`;
      if (!piles.has(key)) piles.set(key, []);
      piles.get(key)[spot.level] = i;
    });
    for (const pile of piles.values()) pile.forEach(i => this.place(this.tokens[i], now[i], pile.length, roles[i]));
    this.mark(frame, before[frame?.m], now[frame?.m]);
    this.list(piles, now, roles);
    this.tell(index, frame);
  }

  place({group, slab, label, arrow}, spot, height, role) {
    const faces = spot.dir >= 0, thick = Math.min(faces ? 54 : 84, 92 / height), type = Math.min(thick * 0.9, faces ? 40 : 54);
    const y = this.middle(spot.row) + ((height - 1) / 2 - spot.level) * thick;
    group.style.transform = `translate(${this.middle(spot.col)}px, ${y}px)`;
    set(group, {class: `piece ${role}`});
    set(slab, {y: -thick / 2, height: thick, rx: faces ? thick / 5 : thick / 2});
    set(label, {x: faces ? -17 : 0, "font-size": label.textContent.length > 1 ? Math.min(type, 58 / label.textContent.length) : type});
    set(arrow, {transform: `translate(20) rotate(${ANGLES[spot.dir] ?? 0}) scale(${faces ? Math.min(type / 24, 1.3) : 0})`});
  }

  mark(frame, from, to) {
    this.marks.replaceChildren();
    if (from && !sameCell(from, to)) {
      const x = this.middle(from.col), y = this.middle(from.row);
      draw(this.marks, "rect", {class: "origin", x: x - 45, y: y - 45, width: 90, height: 90, rx: 10});
      draw(this.marks, "line", {class: "trail", x1: x, y1: y, x2: this.middle(to.col), y2: this.middle(to.row)});
    }
    for (const [row, col] of frame?.x ?? []) {
      draw(this.marks, "path", {class: "wall", d: `M${this.middle(col) - 14} ${this.middle(row) - 14}l28 28m0 -28l-28 28`});
    }
  }

  list(piles, now, roles) {
    const list = this.part(".stacks");
    list.replaceChildren();
    for (const pile of piles.values()) {
      const {row, col} = now[pile[0]];
      const name = !this.rows[row] || !this.columns[col] ? "off the board"
        : this.colours ? `(${this.rows[row]},${this.columns[col]})` : this.columns[col] + this.rows[row];
      const item = draw(list, "li", {}, name + " ");
      for (const i of pile) draw(item, "b", {class: roles[i]}, this.pieces[i] + (ARROWS[now[i].dir] ?? ""));
    }
  }

  tell(index, frame) {
    const {sentences, parting} = recording;
    let rule = frame ? sentences[frame.r] : "";
    if (this.mistaken) {
      rule = parting < 0 ? "In this game the mistake changes nothing."
        : index < parting ? "So far, the same as by the rules."
        : index === parting ? "This is where the mistake first shows." : "";
    }
    this.part(".what").textContent = frame ? sentences[frame.w] : "No more moves are made.";
    this.part(".rule").textContent = rule;
    this.part(".over").textContent = index >= this.last ? `The game is over: ${this.mistaken ? "it prints" : "the answer is"} ${this.answer}.`
      : index === parting && tracks.some(track => index >= track.last) ? "The game goes on." : "";
  }
}

const tracks = recording.tracks.map((data, i) => new Track(data, i > 0));
const longest = tracks.reduce((a, b) => b.last > a.last ? b : a);
const frames = longest.frames, last = longest.last;
let current = 0, animation = null;

function show(index) {
  index = Math.min(Math.max(index, 0), last);
  document.body.classList.toggle("gliding", Math.abs(index - current) === 1 && (!animation || byId("speed").value < 10));
  current = index;
  tracks.forEach((track, i) => track.show(index, tracks[1 - i]));
  const {t: turn, m: mover} = frames[index], {unit} = longest;
  let where = `${unit[0].toUpperCase()}${unit.slice(1)} ${turn} of ${frames[last].t}`;
  if (longest.colours) where += `, piece ${longest.pieces[mover]}`;
  byId("where").textContent = index === 0 ? "Start" : where;
  byId("scrub").value = index;
  set(byId("scrub"), {"aria-valuetext": byId("where").textContent});
  for (const id of ["first", "back"]) set(byId(id), {"aria-disabled": index === 0});
  for (const id of ["forward", "last"]) set(byId(id), {"aria-disabled": index === last});
}

function setPlaying(playing) {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  for (const track of tracks) set(track.part(".what"), {"aria-live": playing ? "off" : "polite"});
  if (!playing) return;
  let then = performance.now(), due = current === last ? 0 : 1;
  if (current === last) show(0);
  animation = requestAnimationFrame(function tick(now) {
    due += Math.min(Math.max(now - then, 0), 250) / 1000 * byId("speed").value;
    then = now;
    if (due >= 1) show(current + Math.floor(due));
    due %= 1;
    if (current === last) setPlaying(false);
    else animation = requestAnimationFrame(tick);
  });
}

function go(index) {
  setPlaying(false);
  show(index);
}

// The nearest last move of a turn, forward or back.
function endOfTurn(step) {
  let index = current + step;
  while (index > 0 && index < last && frames[index].t === frames[index + 1].t) index += step;
  return index;
}

const actions = {
  first: () => go(0), last: () => go(last), back: () => go(current - 1), forward: () => go(current + 1),
  play: () => setPlaying(!animation), parting: () => go(recording.parting),
};
for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", action);
byId("scrub").addEventListener("input", event => go(Number(event.target.value)));
byId("turn").max = frames[last].t;
byId("jump").addEventListener("submit", event => {
  event.preventDefault();
  go(frames.findIndex(frame => frame.t === byId("turn").valueAsNumber));
  document.activeElement.blur();
});

// A control that keeps the focus takes Space for itself. That is right only for one reached by the keyboard.
document.addEventListener("click", event => {
  if (event.detail > 0) event.target.closest("button, summary")?.blur();
});
byId("speed").addEventListener("pointerdown", ({target}) => target.addEventListener("change", () => target.blur(), {once: true}));

const keys = {
  ArrowLeft: actions.back, ArrowRight: actions.forward, Home: actions.first, End: actions.last, " ": actions.play,
  ArrowUp: () => go(endOfTurn(-1)), ArrowDown: () => go(endOfTurn(1)),
};
document.addEventListener("keydown", event => {
  const taken = event.target.matches("#turn") || event.target.matches("select") && !/Left|Right/.test(event.key)
    || event.key === " " && event.target.matches("button, summary");
  if (!keys[event.key] || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

byId("scrub").max = last;
byId("tracks").classList.toggle("pair", tracks.length > 1);
byId("tracks").classList.toggle("large", Boolean(longest.colours) && longest.size > 6);
byId("parting")?.toggleAttribute("hidden", recording.parting < 0);
byId("mark").hidden = recording.parting < 0;
byId("mark").style.left = `calc(8px + (100% - 16px) * ${recording.parting / Math.max(last, 1)})`;
current = recording.open;
show(current);
