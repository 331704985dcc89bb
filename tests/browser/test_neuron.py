from playwright.sync_api import expect


def test_sliders_that_follow_the_run_do_not_disturb_it(jupyter):
    with jupyter.notebook("from bp_course import labs", "labs.Neuron()") as notebook:
        lab = notebook.lab(1)
        lab.button("Play").click()
        expect(lab.status).to_contain_text("Solved", timeout=120_000)
        expect(lab.status).to_contain_text("Epoch 239:")
        expect(lab.slider("bias").locator(".widget-readout")).to_have_text("-7.0")
