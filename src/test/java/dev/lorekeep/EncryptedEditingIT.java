package dev.lorekeep;

import dev.lorekeep.testing.OnEncryptedStore;

@OnEncryptedStore
class EncryptedEditingIT extends EditingIT {}
