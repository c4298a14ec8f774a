//! Who is in the class, from a sheet as a registrar, a platform or a teacher made it.

mod columns;
mod lookup;
mod names;
mod read;
#[cfg(test)]
mod tests;
mod union;
mod worksheet;

pub use columns::Columns;
pub use lookup::{Identifiers, Roster, RosterEntry, RosterMatch};
pub use names::conflict as names_conflict;
pub use worksheet::MAXIMUM_HEADERS;
