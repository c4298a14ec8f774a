//! `judge review`: the class's report, served to one person's browser and editable there.
//!
//! `server` listens, `guard` turns away everyone else, `routes` reads a request, and `session` keeps
//! the marks and the outputs in step. The markup is `report`'s.

mod guard;
mod routes;
mod server;
mod session;

pub use server::Server;
pub use session::{Session, Settings};
