//! "Only rows where" gives what a table of those rows alone would give.

use estimator_lab::data::{Filter, Test};
use estimator_lab::labs::LABS;
use estimator_lab::scene::{Places, Scene};
use estimator_lab::stats::order::sorted;
use estimator_lab::stats::sample::{five_numbers, quantile};
use proptest::prelude::*;

use crate::reader::values;
use crate::support::*;

const TABLE: &str = "region,age,wage\nNorth,30,11.5\nWest,50,12\nSouth,40,oops\nNorth,51,14\nWest,NA,15\nWest,29,16";

#[test]
fn levels_and_closed_ranges() {
    let wages = |filter: &str| values(&format!("x=wage&where={filter}"), TABLE);
    assert_eq!(wages("region:North|West;age:30..50").unwrap(), [11.5, 12.0]);
    assert_eq!(wages("age:50..").unwrap(), [12.0, 14.0]);
    assert_eq!(wages("age:..30,5").unwrap(), [11.5, 16.0]);
    assert_eq!(wages("age:30..40").unwrap_err(), "bad-cell");
    assert_eq!(wages("age:200..").unwrap_err(), "too-few-values");
    assert_eq!(wages("region:1..2").unwrap_err(), "no-numbers");
    for filter in ["region", "place:North", "region:north", "age:x..", "age:1,000.."] {
        assert_eq!(wages(filter).unwrap_err(), "bad-setting", "{filter}");
    }
}

#[test]
fn rows_that_are_filtered_out_still_tell_the_format() {
    assert_eq!(values("where=g:a", "g;x\na;1.234\na;2.500\nb;950,5").unwrap(), [1234.0, 2500.0]);
}

#[test]
fn every_lab_and_study_sees_only_those_rows() {
    let penguins = read("assets/examples/penguins.csv");
    let gentoo: Vec<&str> = penguins.lines().filter(|row| !row.starts_with(['A', 'C'])).collect();
    for lab in LABS {
        let columns = if lab.roles.is_regression { "y=body_mass_g&x=bill_depth_mm" } else { "x=body_mass_g" };
        for study in ["", "&study=true&study.reps=2"] {
            let link = format!("lab={}&{columns}{study}", lab.id);
            let filtered = paste(&format!("{link}&where=species:Gentoo"), &penguins);
            assert_eq!(filtered.number("data.n"), 123.0);
            assert_eq!(format!("{:?}", filtered.values), format!("{:?}", paste(&link, &gentoo.join("\n")).values));
        }
    }
}

#[test]
fn a_filter_follows_its_data_into_every_lab() {
    let mut places = Places::default();
    places.note(&Scene::parse("data=own&data.id=a&where=g:a"), &[]);
    for lab in LABS {
        assert_eq!(places.in_lab(lab, &Scene::default(), |_| true).text("where"), Some("g:a"));
    }
}

#[test]
fn levels_are_listed_in_the_order_of_a_factor() {
    let preview = paste("x=x", "g,code,x\nb,10,1.5\nA,9,2.5\nC,-1,7\nb,9,4").preview.unwrap();
    assert_eq!(preview.levels[..2], [["A", "b", "C"], ["-1", "9", "10"]]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_names_come_back_from_the_link(column in r"[a.:;|\\北]{1,6}", levels in prop::collection::vec(r"[a.:;|\\北]{1,6}", 0..4)) {
        let test = Test::Among(levels);
        let filter = Filter::parse(&Filter::default().with(&column, Some(test.clone())).value).unwrap();
        prop_assert_eq!(filter.test_of(&column), Some(&test));
    }

    #[test]
    fn the_five_numbers_are_those_of_the_sorted_values(values in prop::collection::vec((-20..20).prop_map(f64::from), 2..40)) {
        prop_assert_eq!(five_numbers(&values), [0.0, 0.25, 0.5, 0.75, 1.0].map(|p| quantile(&sorted(&values), p)));
    }
}

#[test]
fn a_limit_that_ends_in_a_dot_comes_back_from_the_link() {
    let test = Test::Between(["30.".to_owned(), "50".to_owned()]);
    let filter = Filter::parse(&Filter::default().with("age", Some(test.clone())).value).unwrap();
    assert_eq!(filter.test_of("age"), Some(&test));
}
