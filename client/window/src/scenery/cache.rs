use std::{collections::VecDeque, sync::Arc};

use waystone_game::Land;

use super::Scenery;
use crate::{assets::Models, gpu::Gpu, job::Job};

/// This land, the one just left, and one behind each of two gates.
const LANDS_KEPT: usize = 4;

/// The scenery of the lands lately asked for, built in the background.
pub(crate) struct SceneryCache {
    gpu: Gpu,
    models: Arc<Models>,
    /// The latest first.
    lands: VecDeque<Entry>,
}

struct Entry {
    land: Arc<Land>,
    building: Option<Job<Arc<Scenery>>>,
    built: Option<Arc<Scenery>>,
}

impl SceneryCache {
    pub(crate) fn new(gpu: Gpu, models: Arc<Models>) -> Self {
        Self { gpu, models, lands: VecDeque::new() }
    }

    /// Never waits. `None` means that the scenery is still being built.
    pub(crate) fn get(&mut self, land: &Arc<Land>) -> Option<Arc<Scenery>> {
        let known = self.lands.iter().position(|entry| entry.land == *land);
        let mut entry = known.and_then(|index| self.lands.remove(index)).unwrap_or_else(|| {
            let (wanted, models, gpu) = (land.clone(), self.models.clone(), self.gpu.clone());
            let building =
                Job::compute(async move { Arc::new(Scenery::build(wanted, &models, &gpu).await) });
            Entry { land: land.clone(), building: Some(building), built: None }
        });
        entry.built = entry.built.or_else(|| Job::collect(&mut entry.building));
        let built = entry.built.clone();
        self.lands.push_front(entry);
        self.lands.truncate(LANDS_KEPT);
        built
    }
}
