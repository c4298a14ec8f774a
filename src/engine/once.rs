//! Sharing values between threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Values that are each made once, by whichever thread asks first.
pub struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = locked(&self.0).entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }

    pub fn set(&self, key: K, value: V) {
        locked(&self.0).insert(key, Arc::new(value.into()));
    }
}

/// A panic on another thread is already on its way up, and needs no second one.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
