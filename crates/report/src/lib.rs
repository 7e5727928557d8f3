//! Shows results: one HTML page that works offline, SVG plots, and drawings of small state graphs.
//!
//! Nothing here reads a file or knows a puzzle's rules. Every string that comes in stays text, and
//! input that makes no sense is shown as it is or left out.
//!
//! ```
//! let study = antipode_report::Study { name: "a < b".into(), ..Default::default() };
//! assert!(antipode_report::page(&study).contains("<h1>a &lt; b</h1>"));
//! ```

mod data;
mod graph;
mod page;
mod picture;
mod plot;
mod released;
mod svg;
mod value;

pub use data::{Drawing, Frame, Job, Map, Section, Study, Trail};
pub use graph::graph_with;
pub use graph::layout::sierpinski_place;
pub use page::page_with;
pub use picture::net::net_layout;
pub use picture::shapes::Picture;
pub use plot::{is_plot_name, plots};
pub use released::{built_in_picture, graph, page};
