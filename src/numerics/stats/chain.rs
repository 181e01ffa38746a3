//! A Markov chain that yields one draw at a time, so that progress and stopping come free.

pub trait Chain {
    fn advance(&mut self);

    /// Writes the current value of each parameter.
    fn read(&self, into: &mut [f64]);
}
