//! A world's rankings, each read from the top of an index.

use sqlx::AssertSqlSafe;
use waystone_game::sheet;
use waystone_proto::{
    limits::RANKED,
    v1::{Rankings, Sheet, Standing, Vitals},
};

use super::{DEADLINE, Database, decoded, worlds};
use crate::{StoreError, within};

const CHARACTERS_AT_ONCE: usize = 200;

type Unranked = (i64, Option<Vec<u8>>, Option<Vec<u8>>, bool);

impl Database {
    pub async fn rankings(&self, world: &str) -> Result<Rankings, StoreError> {
        // A gateway of 0.1.0 may have made some since the newer ones started.
        self.rank_older_characters().await?;
        Ok(Rankings {
            by_level: self.leaders(world, "", "experience").await?,
            by_bosses: self.leaders(world, "AND boss_kills > 0", "boss_kills").await?,
        })
    }

    /// Does some of the characters that an earlier release made. True if none is left.
    pub async fn rank_older_characters(&self) -> Result<bool, StoreError> {
        let rows: Vec<Unranked> = on_pool!(self, |pool| {
            sqlx::query_as(
                "SELECT id, vitals, sheet, (SELECT is_test FROM accounts WHERE id = account)
                 FROM characters WHERE is_ranked IS NULL ORDER BY id LIMIT $1",
            )
            .bind(CHARACTERS_AT_ONCE as i64)
            .fetch_all(pool)
            .await
        })?;
        if !rows.is_empty() {
            within(DEADLINE, self.rank(&rows)).await?;
        }
        Ok(rows.len() < CHARACTERS_AT_ONCE)
    }

    /// A zone may have saved a higher number since the rows were read.
    async fn rank(&self, rows: &[Unranked]) -> sqlx::Result<()> {
        let mut open = self.begin().await?;
        for (id, vitals, sheet, is_test) in rows {
            // A row that cannot be read is for the audit to report, and must not hold up the rest.
            let vitals: Vitals = decoded(vitals.as_deref()).ok().flatten().unwrap_or_default();
            let sheet: Sheet = decoded(sheet.as_deref()).ok().flatten().unwrap_or_default();
            in_transaction!(&mut open, |sql| {
                sqlx::query(
                    "UPDATE characters SET is_ranked = $2,
                        experience = CASE WHEN experience > $3 THEN experience ELSE $3 END,
                        boss_kills = CASE WHEN boss_kills > $4 THEN boss_kills ELSE $4 END
                     WHERE id = $1",
                )
                .bind(id)
                .bind(!is_test)
                .bind(vitals.experience.cast_signed())
                .bind(sheet::boss_kills(&sheet))
                .execute(sql)
                .await
                .map(drop)
            })?;
        }
        open.commit().await
    }

    async fn leaders(
        &self,
        world: &str,
        condition: &'static str,
        column: &'static str,
    ) -> Result<Vec<Standing>, StoreError> {
        let query = format!(
            "SELECT (SELECT name FROM accounts WHERE id = account), experience, boss_kills,
                 (SELECT max(name) FROM members JOIN player_groups ON player_groups.id = group_id
                  WHERE who = characters.id)
             FROM characters WHERE world = $1 AND is_ranked {condition}
             ORDER BY {column} DESC, id LIMIT {RANKED}"
        );
        let rows: Vec<(String, i64, i64, Option<String>)> = on_pool!(self, |pool| {
            sqlx::query_as(AssertSqlSafe(&*query)).bind(worlds::key(world)).fetch_all(pool).await
        })?;
        let standing =
            |(name, experience, bosses, guild): (_, i64, i64, Option<String>)| Standing {
                name,
                experience: experience.cast_unsigned(),
                bosses: bosses.cast_unsigned(),
                guild: guild.unwrap_or_default(),
            };
        Ok(rows.into_iter().map(standing).collect())
    }
}
