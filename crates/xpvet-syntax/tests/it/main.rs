mod edit;
mod field_path;
mod properties;
mod template;
mod text;
mod yaml;
