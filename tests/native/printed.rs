//! What R, pandas and a spreadsheet's formulas put around the values must not pass for data.

use crate::reader::{all_read_as, all_refused, values};

#[test]
fn row_labels_in_any_order_are_not_the_data() {
    all_read_as(
        &[5.8, 6.0, 5.5, 7.3],
        &[
            "    len  wid\n0   5.8  2.8\n2   6.0  2.2\n5   5.5  4.2\n7   7.3  2.9",
            "     len  wid\n73   5.8  2.8\n18   6.0  2.2\n118  5.5  4.2\n78   7.3  2.9",
            ",len,wid\n73,5.8,2.8\n18,6.0,2.2\n118,5.5,4.2\n78,7.3,2.9",
            "73    5.8\n18    6.0\n118   5.5\n78    7.3\nName: len, dtype: float64",
            "     0    1\n0  5.8  2.8\n1  6.0  2.2\n2  5.5  4.2\n3  7.3  2.9",
            "   mpg cyl\nMazda RX4 Wag 5.8 6\nDatsun 710 6.0 4\nHornet 4 Drive 5.5 6\nValiant 7.3 6",
            "     +-----------+\n     | len   wid |\n     |-----------|\n  1. | 5.8   2.8 |\n  2. | 6.0   2.2 |\n  3. | 5.5   4.2 |\n  4. | 7.3   2.9 |\n     +-----------+",
            "shape: (4, 2)\n┌─────┬─────┐\n│ len ┆ wid │\n│ --- ┆ --- │\n│ f64 ┆ f64 │\n╞═════╪═════╡\n│ 5.8 ┆ 2.8 │\n│ 6.0 ┆ 2.2 │\n│ 5.5 ┆ 4.2 │\n│ 7.3 ┆ 2.9 │\n└─────┴─────┘",
            "Matrikelnummer;Note\n4211873;5,8\n4100245;6\n4398120;5,5\n4223991;7,3",
        ],
    );
}

#[test]
fn names_over_values_are_not_the_data() {
    all_read_as(
        &[5.8, 6.0, 5.5, 7.3],
        &[
            "  1   2   3 \n5.8 6.0 5.5 \n  4 \n7.3 ",
            " Mobile Juneau Little Rock\n 5.8 6.0 5.5\n Denver\n 7.3",
            "Time Series:\nStart = 1871 \nEnd = 1874 \nFrequency = 1 \n[1] 5.8 6.0\n[3] 5.5 7.3",
        ],
    );
    let counts = "x\n 0  1  2  3 \n12 30 25 18 ";
    all_refused("ambiguous-format", &[counts, "1 2 3 4\n5.8 6.0 5.5 7.3", "0\n10.49\n10.64\n9.23\n11.57"]);
    assert_eq!(values("layout=named", counts), Ok(vec![12.0, 30.0, 25.0, 18.0]));
    all_read_as(&[0.0, 85.0, 90.0, 78.0, 88.0], &["0\n85\n90\n78\n88"]);
    all_read_as(&[0.0, 0.4, 3.2, 1.5, 0.7], &["0\n0.4\n3.2\n1.5\n0.7"]);
}

#[test]
fn a_blank_row_does_not_make_a_value_a_mean() {
    all_read_as(&[71.0, 64.0, 88.0, 59.0, 90.0], &["71\n64\n88\n59\n\n90"]);
    all_read_as(&[4.0, 6.0, 3.0, 7.0, 5.0], &["4\n6\n3\n7\n\n5"]);
}

#[test]
fn the_header_is_told_from_the_lines_around_it() {
    for text in [
        "      len  wid\nname          \nAnn   5.8  2.8\nBen   6.0  2.2\nCy    5.5  4.2",
        "#YY len wid\n#yr m/s m/s\n2024 5.8 2.8\n2024 6.0 2.2\n2024 5.5 4.2",
        "Model,TBS1052\nRecord Length,3\nInterval,1e-3\n\ntime,len\n0,5.8\n0.001,6\n0.002,5.5",
        "len wid\n5.8 2.8\n6.0 2.2\n5.5 4.2\n\nNumber of cases read:  3    Number of cases listed:  3",
    ] {
        assert_eq!(values("x=len", text), Ok(vec![5.8, 6.0, 5.5]), "{text}");
    }
}

#[test]
fn a_table_in_blocks_or_pages_is_read_whole() {
    all_read_as(
        &[5.8, 6.0, 5.5, 7.3],
        &[
            "     Qtr1 Qtr2 Qtr3 Qtr4\n1960                 5.8\n1961  6.0  5.5  7.3",
            "     Jan Feb Mar Apr May Jun\n2001\n2002 5.5 7.3\n     Jul Aug Sep Oct Nov Dec\n2001                 5.8 6.0\n2002",
            "len,wid\n5.8,2.8\n6.0,2.2\nlen,wid\n5.5,4.2\n7.3,2.9",
            "place\tlen\nA\t5.8[a]\nB\t6.0\nC\t5.5[12][b]\nD\t7.3",
        ],
    );
    let from_r = "           mpg cyl\nMazda RX4 21.0   6\nValiant   18.1   6\nFiat 128  32.4   4\n           wt gear\nMazda RX4 5.8    4\nValiant   6.0    3\nFiat 128  5.5    4";
    let from_pandas = "    mpg  cyl  \\\n0  21.0    6   \n1  18.1    6   \n2  32.4    4   \n\n    wt  gear\n0  5.8     4\n1  6.0     3\n2  5.5     4";
    for wrapped in [from_r, from_pandas] {
        assert_eq!(values("x=wt", wrapped), Ok(vec![5.8, 6.0, 5.5]));
        assert_eq!(values("x=mpg", wrapped), Ok(vec![21.0, 18.1, 32.4]));
    }
}

#[test]
fn extremes_under_a_table_are_asked_about_and_a_level_of_that_name_is_not() {
    all_refused("ambiguous-format", &["name,score\nAnn,61\nBo,72\nCy,55\nDi,80\nHighest,80\nLowest,55\nRange,25"]);
    all_read_as(&[5.8, 6.0, 5.5, 7.3], &["quartile,len\nLowest,5.8\nSecond,6.0\nThird,5.5\nHighest,7.3"]);
}
