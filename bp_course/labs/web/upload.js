// The page's side of upload.py.

function render({ model, el }) {
  const { mostBytes, piece, tooLarge, failed } = model.get("facts");
  const row = add(el, "div", "bp-upload mathjax_ignore");
  const button = add(row, "button", "bp-button", { textContent: model.get("description") });
  const chooser = add(row, "input", "", { type: "file", hidden: true });
  const progress = add(row, "progress", "", { hidden: true, ariaLabel: model.get("description") });
  const name = add(row, "span", "bp-file");
  const problem = add(row, "span", "bp-error", { hidden: true, role: "alert" });
  let job = null;

  const showName = () => (name.textContent = job?.file.name ?? model.get("file_name"));
  const end = (words, file) => {
    job = null;
    progress.hidden = true;
    Object.assign(problem, { hidden: !words, textContent: words?.replace("{name}", () => file.name) });
    showName();
  };
  const sendPiece = async (mine) => {
    const { file, id, next: start } = mine;
    if (start >= file.size && start > 0) return;
    mine.next += piece;
    const read = file.slice(start, start + piece).arrayBuffer();
    mine.sending = Promise.all([read, mine.sending]).then(
      ([bytes]) => job === mine && model.send({ upload: id, name: file.name, size: file.size, start }, undefined, [bytes]),
      () => job === mine && end(failed, file),
    );
  };

  button.onclick = () => chooser.click();
  chooser.onchange = () => {
    const [file] = chooser.files;
    chooser.value = ""; // so that the same file, once mended, can be chosen again
    if (!file) return;
    if (file.size > mostBytes) return end(tooLarge, file);
    end();
    job = { file, id: uniqueName(), next: 0 };
    Object.assign(progress, { hidden: false, max: file.size || 1, value: 0 });
    showName();
    for (let n = 0; n < 4; n++) sendPiece(job); // several under way, and one more for each that arrives
  };
  model.on("msg:custom", ({ upload: id, received }) => {
    if (id !== job?.id) return;
    if (received === null) return end(failed, job.file);
    progress.value = received;
    if (received === job.file.size) end();
    else sendPiece(job);
  });
  model.on("change:file_name", showName);
  showName();
}

export default { render };
