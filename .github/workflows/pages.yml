# Builds the site, where any warning is an error, runs every lesson in its browser edition, and
# publishes the default branch's on GitHub Pages.
name: Site

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: python3 start.py install
      - name: Build the site, with the Pyodide that JupyterLite's kernel asks for
        run: |
          version=$(.venv/bin/python -c "from jupyterlite_pyodide_kernel import constants; print(constants.PYODIDE_VERSION)")
          python3 start.py site --pyodide "https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2"
      - name: Run every lesson in the browser
        env:
          BP_SITE: _site
          BP_BROWSER: /usr/bin/google-chrome
        run: python3 start.py test tests/site/test_browser_edition.py tests/site/every_lesson.py --dist=load
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  publish:
    if: github.event_name != 'pull_request' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
