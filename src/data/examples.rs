//! Public data sets that ship with the app. The catalogue gives each one's source and licence.

pub struct Example {
    pub id: &'static str,
    pub csv: &'static str,
    /// The column that a lab of one variable opens on.
    pub variable: &'static str,
    /// The response and the predictors that regression opens on.
    pub response: &'static str,
    pub terms: &'static str,
    /// What choosing it from the menu sets besides, as a link would, in the labs that have those keys.
    pub opening: &'static str,
    /// The columns that cannot be negative and come near enough to 0 for that to matter.
    pub bounded_by_zero: &'static [&'static str],
}

impl PartialEq for Example {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

macro_rules! example {
    ($id:literal, $variable:literal, $response:literal ~ $terms:literal, $opening:literal, $bounded:expr) => {
        Example {
            id: $id,
            csv: include_str!(concat!("../../assets/examples/", $id, ".csv")),
            variable: $variable,
            response: $response,
            terms: $terms,
            opening: $opening,
            bounded_by_zero: $bounded,
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("penguins", "flipper_length_mm", "body_mass_g" ~ "flipper_length_mm", "by=species", &[]),
    example!("strikes", "duration", "duration" ~ "iprod", "", &["duration"]),
    example!("nile", "volume", "volume" ~ "year", "", &[]),
    example!("engel", "foodexp", "foodexp" ~ "income", "", &["foodexp", "income"]),
    example!("elnino", "temperature", "temperature" ~ "spline(month)", "", &[]),
    example!("stackloss", "stackloss", "stackloss" ~ "airflow,watertemp,acidconc", "", &["stackloss"]),
    example!("gdp", "growth", "growth" ~ "", "", &[]),
    example!("anes96", "age", "age" ~ "dole", "model=bernoulli", &[]),
    example!("randhie", "visits", "visits" ~ "health", "model=poisson", &["visits"]),
];
