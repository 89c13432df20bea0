package dev.lorekeep;

import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
class EncryptedPurgeIT extends PurgeIT {}
