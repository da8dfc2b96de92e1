"""The guards. They read text and look at paths; they run nothing and write nothing."""
