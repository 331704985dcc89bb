from bp_course.markdown_links import rewrite_links


def test_only_links_within_the_course_are_rewritten():
    kept = "[web](https://example.org/a.md) `[code](a.md)`\n```\n[block](a.md)\n```\n"
    assert rewrite_links(kept + "[page](a.md#top)", "zh/{}".format) == kept + "[page](zh/a.md#top)"
