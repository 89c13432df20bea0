package dev.lorekeep;

import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
@CommandsInProcess
class EncryptedSyncIT extends SyncIT {}
