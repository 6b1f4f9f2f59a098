use super::Database;
use crate::StoreError;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct World {
    pub name: String,
    pub seed: u64,
    /// The first is where characters start. Kept here so that a gateway needs no content.
    pub lands: Vec<String>,
}

impl World {
    pub fn first_land(&self) -> &str {
        self.lands.first().map_or("", String::as_str)
    }

    fn from_row((name, seed, lands): (String, i64, String)) -> Self {
        Self { name, seed: seed.cast_unsigned(), lands: lands.lines().map(str::to_owned).collect() }
    }
}

pub(super) fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Database {
    /// Creates the world if it is new. Otherwise it keeps its name and seed, and takes the lands.
    pub async fn open_world(&self, world: &World) -> Result<World, StoreError> {
        let row = on_pool!(self, |pool| {
            sqlx::query_as(
                "INSERT INTO worlds (name_key, name, seed, lands) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (name_key) DO UPDATE SET lands = excluded.lands
                 RETURNING name, seed, lands",
            )
            .bind(key(&world.name))
            .bind(&world.name)
            .bind(world.seed.cast_signed())
            .bind(world.lands.join("\n"))
            .fetch_all(pool)
            .await?
            .pop()
            .ok_or(sqlx::Error::RowNotFound)
        })?;
        Ok(World::from_row(row))
    }

    pub async fn world(&self, name: &str) -> Result<Option<World>, StoreError> {
        let row = on_pool!(self, |pool| {
            sqlx::query_as("SELECT name, seed, lands FROM worlds WHERE name_key = $1")
                .bind(key(name))
                .fetch_optional(pool)
                .await
        })?;
        Ok(row.map(World::from_row))
    }
}
