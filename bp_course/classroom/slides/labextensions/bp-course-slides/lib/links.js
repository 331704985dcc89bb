// JupyterLab misses a heading if the link is in Chinese, or in GitHub's lower case, or leads to a closed document.

async function reveal(widget, fragment) {
  await widget.revealed;
  await widget.content.ready; // a page of the manual
  const anchor = decodeURIComponent(fragment.slice(1));
  const headings = [...widget.node.querySelectorAll("[data-jupyter-id]")].map((heading) => heading.dataset.jupyterId);
  const onGitHub = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, "");
  widget.setFragment(`#${headings.find((heading) => onGitHub(heading) === anchor) ?? anchor}`);
}

export function followLinksToHeadings({ commands, shell }) {
  commands.commandExecuted.connect((_commands, { id, args, result }) => {
    if (id === "rendermime:handle-local-link" && args.id) result.then(() => reveal(shell.currentWidget, args.id));
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    const widget = shell.currentWidget;
    if (event.defaultPrevented || !link?.hash || !widget?.setFragment || !widget.node.contains(link)) return;
    event.preventDefault();
    reveal(widget, link.hash);
  });
}
