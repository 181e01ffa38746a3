//! Public data sets that ship with the app. The catalogue gives each one's source and licence.

pub struct Example {
    pub id: &'static str,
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

macro_rules! examples {
    ($($id:literal, $variable:literal, $response:literal ~ $terms:literal, $opening:literal, $bounded:expr;)*) => {
        pub const EXAMPLES: &[Example] = &[$(Example {
            id: $id,
            variable: $variable,
            response: $response,
            terms: $terms,
            opening: $opening,
            bounded_by_zero: $bounded,
        }),*];

        impl Example {
            /// This is no field, so that the texts load with the reader and not with the list.
            pub fn csv(&self) -> &'static str {
                match self.id {
                    $($id => include_str!(concat!("../../assets/examples/", $id, ".csv")),)*
                    _ => unreachable!("every example is in the list"),
                }
            }
        }
    };
}

examples! {
    "penguins", "flipper_length_mm", "body_mass_g" ~ "flipper_length_mm", "by=species", &[];
    "strikes", "duration", "duration" ~ "iprod", "", &["duration"];
    "nile", "volume", "volume" ~ "year", "", &[];
    "engel", "foodexp", "foodexp" ~ "income", "", &["foodexp", "income"];
    "elnino", "temperature", "temperature" ~ "spline(month)", "", &[];
    "stackloss", "stackloss", "stackloss" ~ "airflow,watertemp,acidconc", "", &["stackloss"];
    "gdp", "growth", "growth" ~ "", "", &[];
    "anes96", "age", "age" ~ "dole", "model=bernoulli", &[];
    "cars", "distance", "distance" ~ "speed", "model=normal&terms=speed", &["distance"];
    "beetles", "killed", "killed" ~ "log_dose", "model=bernoulli&terms=log_dose&trials=beetles", &[];
    "randhie", "visits", "visits" ~ "health", "", &["visits"];
}
