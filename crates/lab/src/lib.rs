//! Tasks, experiment files, stored records and tables for Antipode
