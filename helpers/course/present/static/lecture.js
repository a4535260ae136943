// All that the slides ask of JupyterLab. deck.py says what the notebook holds.

/** The lecture's notebook panel, with its kernel ready. */
export async function openLecture(path) {
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 20));
  const lab = window.jupyterapp;
  await lab.restored;
  // Read first, because with a bad file the panel would neither be ready nor fail.
  await lab.serviceManager.contents.get(path);
  const panel = await lab.commands.execute("docmanager:open", { path, factory: "Notebook" });
  await panel.context.ready;
  return panel;
}

/** Run every cell, even after one fails, and return the failures' messages. */
export async function runCells(panel, onProgress) {
  await panel.sessionContext.ready;
  const cells = codeCells(panel);
  const failures = [];
  for (const [index, cell] of cells.entries()) {
    onProgress(index + 1, cells.length);
    const { content } = await cell.constructor.execute(cell, panel.sessionContext);
    if (content.status === "error") failures.push(`${content.ename}: ${content.evalue}`);
  }
  return failures;
}

export function whenKernelIsLost(panel, callback) {
  panel.sessionContext.statusChanged.connect((_, status) => {
    if (["dead", "restarting", "autorestarting"].includes(status)) callback();
  });
  panel.sessionContext.connectionStatusChanged.connect((_, status) => {
    if (status === "disconnected") callback();
  });
}

/** Fill `parent` with a <section> for each slide, holding a .step for each key press. */
export async function buildSlides(panel, parent) {
  const { rendermime } = panel.content;
  const cells = codeCells(panel);

  async function addPart(step, { prose, code, output }) {
    if (output !== undefined) return step.append(cells[output].outputArea.node);
    const renderer = rendermime.createRenderer("text/markdown");
    step.append(renderer.node);
    await renderer.renderModel(rendermime.createModel({ data: { "text/markdown": prose ?? code } }));
    if (code) {
      const lines = renderer.node.textContent.trimEnd().split("\n");
      renderer.node.classList.add("listing");
      renderer.node.classList.toggle("one-line", lines.length === 1);
      renderer.node.style.setProperty("--columns", Math.max(...lines.map((line) => line.length)));
    }
  }

  for (const steps of panel.model.getMetadata("slides")) {
    const slide = parent.appendChild(document.createElement("section"));
    for (const parts of steps) {
      const step = slide.appendChild(document.createElement("div"));
      step.className = "step";
      for (const part of parts) await addPart(step, part);
    }
  }
  for (const link of parent.querySelectorAll(".jp-RenderedMarkdown a[href]")) {
    if (link.matches(".jp-InternalAnchorLink")) link.remove();
    // A link to another notebook would open it in the hidden JupyterLab.
    else if (link.origin === location.origin) link.replaceWith(...link.childNodes);
  }
  await rendermime.latexTypesetter.typeset(parent);
  parent.querySelectorAll("mjx-container:not([display])").forEach(keepOnOneLine);
  return [...parent.children];
}

/** Stop a line from breaking inside a formula, or between it and its full stop. */
function keepOnOneLine(formula) {
  const span = Object.assign(document.createElement("span"), { className: "unbroken" });
  const next = formula.nextSibling;
  formula.replaceWith(span);
  span.append(formula);
  if (next instanceof Text) {
    next.splitText(next.data.search(/\s|$/));
    span.append(next);
  }
}

function codeCells(panel) {
  return panel.content.widgets.filter((cell) => cell.model.type === "code");
}
