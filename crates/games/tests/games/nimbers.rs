//! The sparse-space method against the plain recurrence, and periods against published ones.

use antipode_games::Error;
use antipode_games::nimbers::{HeapRules, Method, Nimbers, Period};
use antipode_search::Stop;

use crate::{nim, out_of_time, unlimited};

fn compute(code: &str, heap: u64, method: Method) -> Nimbers {
    Nimbers::compute(&HeapRules::octal(code).unwrap(), heap, method, &unlimited())
}

#[test]
fn the_sparse_method_matches_the_plain_recurrence_on_every_short_code() {
    for code in (0..1024).map(|bits| format!("{}.{:03o}", bits / 512 * 4, bits % 512)) {
        assert_eq!(
            compute(&code, 400, Method::Sparse),
            compute(&code, 400, Method::Plain),
            "{code}"
        );
    }
}

#[test]
fn the_sparse_method_matches_the_plain_recurrence_far_out_and_past_eight_bits() {
    let mut largest = 0;
    for code in
        ["0.16", "0.354", "0.127", "0.007", "0.6", "0.7777777777777777777777777777777777775"]
    {
        let plain = compute(code, 6000, Method::Plain);
        assert_eq!(compute(code, 6000, Method::Sparse), plain, "{code}");
        largest = largest.max(plain.max);
    }
    assert!(largest > 255);
}

#[test]
fn periods_match_the_published_ones() {
    for (code, length, start) in [
        ("0.77", 12, 71),
        ("0.07", 34, 53),
        ("0.137", 34, 52),
        ("0.45", 20, 498),
        ("0.156", 349, 3479),
        ("0.127", 4, 46578),
        ("0.16", 149459, 105351),
        ("0.56", 144, 326640),
    ] {
        assert_eq!(
            compute(code, 1 << 20, Method::Auto).period,
            Some(Period { length, start }),
            "{code}"
        );
    }
}

#[test]
#[ignore = "needs twenty million values"]
fn the_period_of_354_matches_the_published_one() {
    let period = compute("0.354", 20_200_000, Method::Auto).period;
    assert_eq!(period, Some(Period { length: 1180, start: 10_061_916 }));
}

#[test]
fn a_period_is_reported_only_from_the_guy_smith_bound_on() {
    let bound = 2 * 71 + 2 * 12 + 2;
    assert_eq!(compute("0.77", bound - 1, Method::Auto).period, None);
    assert_eq!(compute("0.77", bound, Method::Auto).period, Some(Period { length: 12, start: 71 }));
}

#[test]
fn every_period_that_is_reported_goes_on_holding() {
    let mut proved = 0;
    for code in (0..1024).map(|bits| format!("{}.{:03o}", bits / 512 * 4, bits % 512)) {
        let far = compute(&code, 600, Method::Plain).values;
        for near in (0..40).chain([200]).map(|heap| compute(&code, heap, Method::Auto)) {
            if near.period.is_some() {
                proved += 1;
                assert!(
                    (0..).zip(&far).all(|(heap, &value)| near.value(heap) == Some(value.into())),
                    "{code}"
                );
            }
        }
    }
    assert!(proved > 1000);
}

#[test]
fn a_subtraction_game_is_the_octal_game_with_threes() {
    let rules = HeapRules::subtraction(&[7, 2, 4, 2]).unwrap();
    let found = Nimbers::compute(&rules, 500, Method::Auto, &unlimited());
    assert_eq!(found, compute("0.0303003", 500, Method::Auto));
    assert_eq!(found.period, Some(Period { length: 3, start: 8 }));
}

#[test]
fn limits_keep_the_values_so_far() {
    let rules = HeapRules::octal("0.16").unwrap();
    let cramped = Nimbers::compute(&rules, 1 << 20, Method::Auto, &unlimited().with_memory(50_000));
    assert!(matches!(cramped.stopped, Some(Error::Stopped(Stop::Memory { .. }))));
    assert!(cramped.period.is_none() && cramped.values.len() > 1000);
    assert_eq!(
        Nimbers::compute(&rules, 99, Method::Sparse, &out_of_time()).stopped,
        Some(Stop::Time.into())
    );
    for (heap, method) in
        [(u64::MAX, Method::Auto), (u64::MAX, Method::Sparse), (1 << 26, Method::Plain)]
    {
        assert!(matches!(compute("0.16", heap, method).stopped, Some(Error::TooLarge(_))));
    }
    assert!(matches!(nim(&[3]).nimbers(Method::Auto, &unlimited()), Err(Error::Invalid(_))));
}
