//! Linear inverse problems Kx = b. In Wu and Liu's, K is the lower triangle of ones and b a distribution function; its
//! SVD has a closed form. Any other K is decomposed.

pub mod bregman;
pub mod cells;
pub mod cgls;
pub mod convolution;
pub mod cosine_transform;
pub mod decomposition;
pub mod dense;
pub mod expansion;
pub mod noise;
pub mod operator;
pub mod path;
pub mod picture;
pub mod picture_pilot;
pub mod pilot;
mod rules;
pub mod svd;
pub mod system;
pub mod total_variation;
pub mod triplets;
