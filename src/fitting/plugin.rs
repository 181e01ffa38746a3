//! Bandwidths by rule, which several labs need and each data set works out once.

use std::rc::Rc;

use super::Dataset;
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::Shape;
use crate::setting::{Quantity, Unit, Units};
use crate::{cache_key, words};

pub const BANDWIDTH: Quantity = Quantity::positive(0.01, 5.0).in_units(Unit::Scale);

words! {
    /// The words for a bandwidth that has this one rule.
    pub enum OnlyPlugin {
        Plugin = "plugin",
    }
}

cache_key!(pub struct RuleChoice { rule: Rule, order: usize } -> Choice);

impl Dataset {
    pub fn rule_choice(&self, rule: Rule, order: usize) -> Rc<Choice> {
        self.memo.get(RuleChoice { rule, order }, || Choice::new(self.sample(), rule, order))
    }

    /// Returns `None` unless it has been worked out already.
    pub fn known_rule_choice(&self, rule: Rule, order: usize) -> Option<Rc<Choice>> {
        self.memo.peek(&RuleChoice { rule, order })
    }

    /// The plug-in bandwidth for the Gaussian kernel and the derivative of this order.
    pub fn plugin_bandwidth(&self, order: usize) -> f64 {
        self.rule_choice(Rule::Plugin, order).bandwidth(Shape::Gaussian)
    }

    pub fn bandwidth_units(&self) -> Units {
        Units::of_scale(self.sample().robust_scale())
    }
}
