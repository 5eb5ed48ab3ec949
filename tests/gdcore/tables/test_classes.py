import pytest

from gdcore import InputError
from gdcore.tables import read_table


def labelled(*labels):
    return read_table("mass,kind\n" + "".join(f"{1.5 * i},{label}\n" for i, label in enumerate(labels)))


@pytest.mark.parametrize(
    "pair",
    [
        ("0", "1"),
        ("1", "2"),
        ("9", "10"),
        ("-1", "+1"),
        ("no", "Yes"),
        ("FALSE", "TRUE"),
        ("-", "+"),
        ("none", "mild"),
    ],
)
def test_any_two_labels_become_zero_and_one(pair):
    table = labelled(pair[1], pair[0], pair[0], pair[1])
    data = table.select_classes(["mass"], "kind").dataset
    assert (data.y.tolist(), data.classes) == ([1, 0, 0, 1], pair)
    assert table.default_classes() == ("mass", "kind")


def test_spellings_of_one_label_are_one_class():
    assert labelled("Yes", "no", "yes ", "NO").classes("kind") == ("no", "Yes")
    assert labelled("1", "0", "1.0", "0.0").classes("kind") == ("0", "1")


def test_more_than_two_classes_asks_which_to_set_against_the_rest():
    table = labelled("cat", "dog", "owl", "dog")
    with pytest.raises(InputError, match=r"“cat”, “dog”, “owl”.*against the rest"):
        table.select_classes(["mass"], "kind")
    data = table.select_classes(["mass"], "kind", "Dog").dataset
    assert (data.y.tolist(), data.classes) == ([0, 1, 0, 1], ("not dog", "dog"))
    with pytest.raises(InputError, match="no class “eel”"):
        table.select_classes(["mass"], "kind", "eel")


def test_a_row_without_a_label_is_dropped_and_reported():
    selection = labelled("a", "NA", "b", "", "a").select_classes(["mass"], "kind")
    assert [(row.line, row.why) for row in selection.dropped] == [
        (3, "it has no label"),
        (5, "it has no label"),
    ]


def test_one_class_is_refused():
    with pytest.raises(InputError, match="only “a”"):
        labelled("a", "a", "a").select_classes(["mass"], "kind")
    with pytest.raises(InputError, match="needs both classes"):
        read_table("mass,kind\n1,a\n2,a\n?,b\n3,a\n").select_classes(["mass"], "kind")


def test_the_default_columns_pass_over_row_numbers_and_flags():
    table = read_table("id,class,smoker,age\n1,a,0,31\n2,b,1,45\n3,c,0,52\n4,a,1,38\n")
    assert table.default_classes() == ("age", "class")
