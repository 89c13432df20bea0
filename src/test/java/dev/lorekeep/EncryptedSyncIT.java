package dev.lorekeep;

import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
class EncryptedSyncIT extends SyncIT {}
