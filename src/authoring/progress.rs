//! How a workflow tells its caller how far it has come.

use crate::model::Size;
use crate::search::SearchEvent;

/// Is told of work to come, and of work done.
pub trait Observer: Sync {
    fn expect(&self, steps: usize);
    fn advance(&self, what: &str);

    /// A search does not know how many inputs it will try, so each is a new step.
    fn searched(&self, event: SearchEvent) {
        self.expect(1);
        match event {
            SearchEvent::Tried => self.advance("searching"),
            SearchEvent::Shrunk { bytes } => {
                self.advance(&format!("shrinking, at {}", Size(bytes as u64)))
            }
        }
    }
}
