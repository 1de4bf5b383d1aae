"""`faultbook probe`: checking that the deployed site answers at every type URI."""
