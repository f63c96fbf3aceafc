mod check;
mod config;
mod docs;
mod explain;
mod files;
mod fixes;
mod formats;
mod sandbox;
