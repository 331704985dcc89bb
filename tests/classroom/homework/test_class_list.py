from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bp_course.classroom.homework import read_class_list

DATA = Path(__file__).with_name("data")
CHINESE = ["张三", "李四", "欧阳修远"]


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8"):
        path = tmp_path / "名单.csv"
        path.write_bytes(text.encode(encoding))
        return read_class_list(path)

    return saved_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("heading", ["", "姓名\r\n", "姓　名\r\n"])
def test_chinese_names_in_each_encoding(read, encoding, heading):
    assert read(heading + "\r\n".join(CHINESE) + "\r\n\r\n", encoding) == CHINESE


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ann Lee\nBo\n\nCy de la Cruz Diaz\n", ["Ann Lee", "Bo", "Cy de la Cruz Diaz"]),
        ("Student name\nAnn Lee\nBo Li\n", ["Ann Lee", "Bo Li"]),
        ("Name\nLee, Ann\nLi, Bo\n", ["Lee Ann", "Li Bo"]),
        ('Name,Mark\n"Lee, Ann",55\nNA,60\nTrue,1\n', ["Lee, Ann", "NA", "True"]),
        ("First name;Surname;ID number;Email\nAnn;Lee;007;a@example.org\n", ["Ann Lee 007"]),
        ("一班名单,,,\n序号,学号,姓名,成绩\n1,001,张三,90\n2,002,张三,80\n共2人,,,\n", ["张三 001", "张三 002"]),
        ("学号\t姓名\n001\t张三\n学号\t姓名\n002\t李四\n", ["张三 001", "李四 002"]),
        ("学号 姓名\n001 张三\n002 李四\n", ["001 张三", "002 李四"]),
        ("001,张三\n002,李四\n", ["001 张三", "002 李四"]),
        ("姓,名\n张,三\n李,四\n", ["张 三", "李 四"]),
        ("Student 1\nStudent 2\nStudent 3\n", ["Student 1", "Student 2", "Student 3"]),
        ("Student A\nStudent B\n", ["Student A", "Student B"]),
        ("Ann Lee\nBo Name\nCy Li\n", ["Ann Lee", "Bo Name", "Cy Li"]),
        ("Name\nAnn\n", ["Ann"]),
        ("Mean Sokha\nAnn Lee\n", ["Mean Sokha", "Ann Lee"]),
        ("学生学号,学生姓名\n001,张三\n", ["张三 001"]),
        ("学号（必填）,姓名 Name,教师姓名\n001,张三,王五\n", ["张三 001"]),
        ("Roll No.,Name\nA-1,Ann\n", ["Ann A-1"]),
        ("姓名 成绩\n张三 90\n李四 80\n共2人\n", ["张三", "李四"]),
        ("一班\n序号 学 号 姓 名 性别\n1 001 张三 男\n2 002 李四 女\n", ["张三 001", "李四 002"]),
        ("Student ID Full name\n001 Ann Lee\n002 Bo Li\n", ["001 Ann Lee", "002 Bo Li"]),
        ("姓名\n张伟1\n李四\n张伟2\n", ["张伟1", "李四", "张伟2"]),
        ("Ann Lee\nBo Li 1\nBo Li 2\n", ["Ann Lee", "Bo Li 1", "Bo Li 2"]),
        ("学号,姓名\n001,张三\n002,李四\n,王五\n", ["张三 001", "李四 002", "王五"]),
        ("学号,姓名\n001,张三\n002,李四\n003,王五2\n", ["张三 001", "李四 002", "王五2 003"]),
        ("一班名单\n张三\n李四\n", ["张三", "李四"]),
        ("计科一班\n张三\n鲁班\n", ["张三", "鲁班"]),
        ("2024级(1)班\n001 张三\n002 位明\n", ["001 张三", "002 位明"]),
        ("Ann,1\nBo,2\nCy,3\nDee,3\n", ["Ann 1", "Bo 2", "Cy 3", "Dee 3"]),
        ("Name,ID\nAnn,11\nBo,12\nCy,13\nDee,3\n", ["Ann 11", "Bo 12", "Cy 13", "Dee 3"]),
        ("Surname,First name\nLee,Ann\nMean,Sokha\n", ["Lee Ann", "Mean Sokha"]),
        ("Surname,Mark\nMean,55\nLee,60\n", ["Mean", "Lee"]),
        ("1、张三\n2、李四\n", ["1、张三", "2、李四"]),
        ("Ann,a@example.org\nBo,b2@example.org\n", ["Ann a@example.org", "Bo b2@example.org"]),
        ("Ann\nMean\n", ["Ann", "Mean"]),
        ("Name,ID\nAnn,1\nMean,2\n", ["Ann 1", "Mean 2"]),
        ("Level,Name\nGood,Ann\nAverage,Bo\n", ["Ann", "Bo"]),
        ("备注,姓名\n注：转学,张三\n最高分,李四\n", ["张三", "李四"]),
        ("Name,Role\nAnn,Student\nBo,Student\n", ["Ann", "Bo"]),
        ("Name,ID\n山田 太郎,1\n", ["山田 太郎 1"]),
        ('Student,ID,Quiz\n    Points Possible,,10\n"Lee, Ann",7,9\n', ["Lee, Ann 7"]),
    ],
)
def test_layouts(read, text, students):
    assert read(text) == students


@pytest.mark.parametrize(
    "students",
    [
        "张三\n李四\n",
        "姓名\n张三\n李四\n",
        "001,张三\n002,李四\n",
        "学号,姓名\n001,张三\n002,李四\n",
        "姓名,学号\n张三,001\n李四,002\n",
        "姓名,成绩\n张三,90\n李四,80\n",
        "学号 姓名\n001 张三\n002 李四\n",
        "Name,ID\nAnn Lee,1\nBo Li,2\n",
    ],
)
@pytest.mark.parametrize(
    "footer",
    ["合计,2人", "共2人", "共 2 人", "实到2人", "以上2名同学", "Total,2", "2 students", "平均分,85", "任课教师：王五"],
)
def test_a_footer_is_no_student(read, students, footer):
    if "," not in students:
        footer = footer.replace(",", " ")
    assert read(f"{students}{footer}\n") == read(students)


def test_numbers_are_as_the_workbook_shows_them():
    assert read_class_list(DATA / "formatted-numbers.xlsx") == ["张三 001", "李四 012"]
    assert read_class_list(DATA / "plain-numbers.xls") == ["张三 1", "李四 12"]
    with pytest.raises(ValueError, match="leading zeros"):
        read_class_list(DATA / "formatted-numbers.xls")


def test_accents_from_windows(read):
    assert read("Name\nJosé Núñez\nZoë Müller\n", "cp1252") == ["José Núñez", "Zoë Müller"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Who,Group,Mark,Email\nAnn,1,55,a\n", "none is headed"),
        ("学号,姓名,学号,姓名\n1,张三,2,李四\n", "side by side"),
        ("Name Final mark\nAnn Lee 55\n", "commas or tabs"),
        ("姓名 成绩\n张 三 90\n李四 80\n", "commas or tabs"),
        ("Spring 2024\nAnn\nBo\n", "Row 1 .* may not be a student"),
        ("高等数学\n001 张三\n002 李四\n", "Row 1 .* may not be a student"),
        ("软件工程班\n张三\n李四\n", "Row 1 .* may not be a student"),
        ("张伟1班\n李四\n张伟2班\n", "Row 3 .* may not be a student"),
        ("组长：张三\n李四\n王五\n", "Row 1 .* may not be a student"),
        ("Name,Mark\nAnn,50\nBo,60\nMean,55\n", "Row 4 .* may not be a student"),
        ("学号,姓名\n001,张三\n002,\n", "Row 3 .* may not be a student"),
        ("学号,姓名\n001,张三\n李四\n", "Row 3 .* may not be a student"),
        ("张三、李四、王五、赵六\n", "Row 1 .* several names"),
        ("姓名\n张三\n李四，王五\n", "Row 3 .* several names"),
        ("张三 李四\n王五 赵六\n", "Row 1 .* several names"),
        ("001 张三 002 李四\n", "Row 1 .* several names"),
        ("1、张三 2、李四\n", "several names"),
        ("Ann / Bo\nCy and Dee\n", "several names"),
        ("张三，李四，王五\n", "row of their own"),
        ("Ann Lee,Bo Li\nCy Wu,Dee Ho\n", "row of their own"),
        ("Name\nAnn; Bo; Cy\n", "row of their own"),
        ("Ann,Student\nBo,Student\n", "none is headed"),
        ("姓名\n张三\n李四\n王五\n男2人女1人\n", "Row 5 .* may not be a student"),
    ],
)
def test_an_unclear_list_is_refused(read, text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


def test_each_skipped_row_is_named(read, capsys):
    assert read("一班名单,,\n序号,学号,姓名\n1,001,张三\n\n2,,\n合计,1人,\n") == ["张三 001"]
    assert capsys.readouterr().out == "Skipped row 1: 一班名单\nSkipped row 5: 2\nSkipped row 6: 合计 1人\n"


def test_a_workbook_with_other_sheets_says_which_was_read(capsys):
    assert read_class_list(DATA / "two-classes.xlsx") == ["张三", "李四"]
    assert "二班" in capsys.readouterr().out


NAMES = st.sampled_from(["Ann Lee", "Bo", "Mean", "Count", "Max", "Sum", "Total Li", "张三", "鲁班", "平均义", "位明"])
OTHER_CELLS = st.sampled_from(["Average", "Total", "合计", "3", "2人", "Note: late", "一班", ""])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(OTHER_CELLS, NAMES, st.integers(1, 5)), min_size=1, max_size=5))
def test_a_name_with_a_number_is_a_student_whatever_stands_beside_it(read, rows):
    text = "Remark,Name,ID\n" + "".join(f"{other},{name},{number}\n" for other, name, number in rows)
    assert read(text) == [f"{name} {number}" for _other, name, number in rows]
